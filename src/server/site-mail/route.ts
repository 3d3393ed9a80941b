import type { MailRoute } from '../../core/rules/site-mail.ts';
import type { ServerSettings } from '../settings.ts';
import type { SiteRecord } from '../sites/queries.ts';

export function mailRouteOf(
  { smtpUrl }: ServerSettings,
  site: Pick<SiteRecord, 'state' | 'on_hold'>,
): MailRoute {
  if (site.state !== 'production' || site.on_hold === 1) return 'held';
  return smtpUrl ? 'relay' : 'outbox';
}
