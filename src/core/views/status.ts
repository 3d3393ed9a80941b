import type { CdnOrder } from '../api/cdn.ts';
import type { CertificateStatus } from '../api/certificates.ts';
import type { Progress } from '../api/jobs.ts';
import type { Mail } from '../api/mail.ts';
import type { SiteMail } from '../api/site-mail.ts';
import type { Site } from '../api/sites.ts';
import { hasFailed } from '../rules/certificates.ts';
import type { Column, Tone } from './view.ts';

type Status =
  | Site['status']
  | Progress
  | Mail['status']
  | SiteMail['status']
  | CdnOrder['status']
  | 'skipped'
  | 'archived';

const STATUSES: Record<Status, { word: string; tone: Tone }> = {
  online: { word: 'online', tone: 'good' },
  waiting: { word: 'waiting for a server', tone: 'busy' },
  pending: { word: 'pending', tone: 'busy' },
  installing: { word: 'installing', tone: 'busy' },
  suspended: { word: 'suspended', tone: 'bad' },
  archived: { word: 'pending deletion', tone: 'neutral' },
  deleting: { word: 'deleting', tone: 'neutral' },
  offline: { word: 'offline', tone: 'neutral' },
  error: { word: 'error', tone: 'bad' },
  in_progress: { word: 'in progress', tone: 'busy' },
  completed: { word: 'completed', tone: 'good' },
  complete: { word: 'complete', tone: 'good' },
  action_required: { word: 'action required', tone: 'busy' },
  failed: { word: 'failed', tone: 'bad' },
  canceled: { word: 'canceled', tone: 'neutral' },
  skipped: { word: 'skipped', tone: 'secondary' },
  outbox: { word: 'kept here', tone: 'neutral' },
  sent: { word: 'sent', tone: 'good' },
  held: { word: 'held', tone: 'secondary' },
  refused: { word: 'refused', tone: 'bad' },
};

const CERTIFICATE_STATUSES: Partial<Record<CertificateStatus, { word: string; tone: Tone }>> = {
  DRAFT: { word: 'validating', tone: 'busy' },
  PENDING_PAYMENT: { word: 'waiting for payment', tone: 'busy' },
  PENDING_DNS: { word: 'waiting for DNS', tone: 'busy' },
  ISSUED: { word: 'not in use', tone: 'neutral' },
  ACTIVE: { word: 'active', tone: 'good' },
  EXPIRED: { word: 'expired', tone: 'bad' },
};

export function certificateStatusOf(status: CertificateStatus): { word: string; tone: Tone } {
  if (hasFailed({ status })) return STATUSES.failed;
  return CERTIFICATE_STATUSES[status] ?? { word: 'issuing', tone: 'busy' };
}

/** A newer server may send a status that this client has no word for. */
export function statusOf(status: Status): { word: string; tone: Tone } {
  return STATUSES[status] ?? { word: status, tone: 'neutral' };
}

/** Whether a status will change by itself, so that it is worth asking again. */
export function isSettling(status: unknown): boolean {
  return (
    status === 'deleting' || status === 'offline' || STATUSES[status as Status]?.tone === 'busy'
  );
}

export const statusColumn: Column<{ status: Status }> = {
  label: 'Status',
  text: ({ status }) => statusOf(status).word,
  tone: ({ status }) => statusOf(status).tone,
};

export function siteStateTone(site: Pick<Site, 'state' | 'status' | 'enabled'>): Tone {
  if (site.status === 'error') return 'bad';
  if (!site.enabled || site.status === 'offline') return 'neutral';
  return site.state === 'production' ? 'good' : 'secondary';
}
