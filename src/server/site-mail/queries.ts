import { sql } from 'kysely';
import { DAY } from '../../core/rules/dates.ts';
import { MAIL_LIMITS, SENDABLE } from '../../core/rules/site-mail.ts';
import type { Flag } from '../db/columns.ts';
import type { Db } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';

/** Without the content, which can be large. */
export function selectMails(db: Db) {
  return db
    .selectFrom('site_mails')
    .select([
      'id',
      'site_id',
      'status',
      'sender',
      'recipients',
      'subject',
      'size',
      'error',
      'created_at',
    ])
    .select(sql<Flag>`case when content is null then 0 else 1 end`.as('is_kept'));
}

export type MailRecord = Awaited<ReturnType<ReturnType<typeof selectMails>['execute']>>[number];

export function sealContent({ secrets }: Services, content: string): string {
  return secrets.seal(Buffer.from(content, 'latin1').toString('base64'));
}

export function openContent({ secrets }: Services, sealed: string): Buffer {
  return Buffer.from(secrets.open(sealed), 'base64');
}

/** Keeps a site's list and its stored content within bounds. Mail that is still to be sent stays. */
export async function trimMails(db: Db, siteId: number): Promise<void> {
  const settled = await db
    .selectFrom('site_mails')
    .select([
      'id',
      'status',
      sql<number>`case when content is null then 0 else size end`.as('kept'),
    ])
    .where('site_id', '=', siteId)
    .where('status', '!=', 'pending')
    .orderBy('id', 'desc')
    .execute();
  let bytes = 0;
  const unkept = settled
    .filter(({ kept }) => kept > 0 && (bytes += kept) > MAIL_LIMITS.storedBytes)
    .map(({ id }) => id);
  // Counted apart, so that a busy site's sent mail cannot push out what nobody has got yet.
  const unlisted = [true, false]
    .map((isUnsent) => settled.filter(({ status }) => SENDABLE.includes(status) === isUnsent))
    .flatMap((mails) => mails.slice(MAIL_LIMITS.listedMails).map(({ id }) => id));
  if (unkept.length > 0)
    await db
      .updateTable('site_mails')
      .set({ content: null })
      .where('id', 'in', unkept)
      .where('status', '!=', 'pending')
      .execute();
  if (unlisted.length > 0)
    await db
      .deleteFrom('site_mails')
      .where('id', 'in', unlisted)
      .where('status', '!=', 'pending')
      .execute();
}

export async function forgetOldMails(services: Services): Promise<void> {
  const oldest = timestamp(services, -MAIL_LIMITS.listedDays * DAY);
  await services.db
    .deleteFrom('site_mails')
    .where('created_at', '<', oldest)
    .where('status', '!=', 'pending')
    .execute();
}
