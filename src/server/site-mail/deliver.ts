import { sql } from 'kysely';
import { tryLease } from '../db/leases.ts';
import type { RowOf } from '../db/schema.ts';
import { lockTypeOf } from '../lockdowns/locked.ts';
import { MAIL_ATTEMPTS, retryPause } from '../mail/deliver.ts';
import { timestamp, type Services } from '../services.ts';
import { findSite, type SiteRecord } from '../sites/queries.ts';
import { logMail } from './log.ts';
import { openContent } from './queries.ts';
import { handToRelay } from './relay.ts';
import { mailRouteOf } from './route.ts';

const AT_ONCE = 4;

type MailRow = RowOf<'site_mails'>;

function listIn(json: string): string[] {
  return JSON.parse(json) as string[];
}

/** A recipient whom the relay has taken is never asked for again, whatever becomes of the others. */
async function attempt(services: Services, site: SiteRecord, mail: MailRow): Promise<void> {
  const attempts = mail.attempts + 1;
  const record = services.db.updateTable('site_mails').where('id', '=', mail.id);
  // Written first: with a database that cannot be written, the mail would go out in every round.
  await record
    .set({ attempts, send_after: timestamp(services, retryPause(mail.attempts)) })
    .execute();
  const before = listIn(mail.rejected);
  const asked = listIn(mail.unsent).filter((recipient) => !before.includes(recipient));
  const failures = await handToRelay(
    services.settings,
    mail.bounce_to,
    asked,
    openContent(services, mail.content ?? ''),
  );

  const unsent = [...before, ...failures.map(({ recipient }) => recipient)];
  const rejected = [
    ...before,
    ...failures.filter(({ isFinal }) => isFinal).map(({ recipient }) => recipient),
  ];
  const status =
    unsent.length === 0
      ? 'sent'
      : unsent.length > rejected.length && attempts < MAIL_ATTEMPTS
        ? 'pending'
        : 'failed';
  const reason = failures[0]?.reason ?? 'The mail server refused that.';
  const error = status === 'sent' ? null : `Not sent to ${unsent.join(', ')}. ${reason}`;
  await record
    .set({
      status,
      error,
      unsent: JSON.stringify(unsent),
      rejected: JSON.stringify(rejected),
      // It may hold a way into the site, and has no more use.
      ...(status === 'sent' && { content: null }),
    })
    .execute();
  await logMail(
    services,
    site,
    mail.mail_key,
    error ? `${status === 'failed' ? 'failed' : 'will be tried again'}. ${error}` : 'sent',
  );
}

async function deliver(services: Services, id: number): Promise<void> {
  const { db, settings } = services;
  const mail = await db
    .selectFrom('site_mails')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  const site = mail && (await findSite(db, mail.site_id));
  if (!mail || !site) return;
  if (mailRouteOf(settings, site) === 'relay') return attempt(services, site, mail);
  if (site.state === 'production') return;
  await db.updateTable('site_mails').set({ status: 'held' }).where('id', '=', id).execute();
  await logMail(services, site, mail.mail_key, 'held');
}

/**
 * Each site's oldest, so that no backlog delays another site. A suspended site's mail waits. So does
 * what a site sent before a hold, which may be that of an import that then fails.
 */
async function dueMails(services: Services): Promise<number[]> {
  const rows = await services.db
    .selectFrom('site_mails')
    .innerJoin('sites', 'sites.id', 'site_mails.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .select(sql<number>`min(site_mails.id)`.as('id'))
    .where('site_mails.status', '=', 'pending')
    .where('send_after', '<=', timestamp(services))
    .where('sites.disabled_reason', 'is', null)
    .where('sites.on_hold', '=', 0)
    .where(sql<boolean>`coalesce(${lockTypeOf('bolts.customer_id')}, '') != 'hard'`)
    .groupBy('site_mails.site_id')
    .execute();
  return rows.map(({ id }) => id);
}

export async function deliverSiteMail(services: Services, signal: AbortSignal): Promise<void> {
  const isDue = services.settings.smtpUrl && (await dueMails(services)).length > 0;
  const lease = isDue && (await tryLease(services, ['site mail']));
  if (!lease) return;
  let hasFailed = false;
  const work = async (due: number[]): Promise<void> => {
    for (let id = due.shift(); id && !signal.aborted; id = due.shift())
      await deliver(services, id).catch((error: unknown) => {
        hasFailed = true;
        services.log.error(`Site mail ${id} was not delivered`, error);
      });
  };
  try {
    for (
      let due = await dueMails(services);
      due.length > 0 && !signal.aborted && !hasFailed;
      due = await dueMails(services)
    )
      await Promise.all(Array.from({ length: AT_ONCE }, () => work(due)));
  } finally {
    await lease.release();
  }
}
