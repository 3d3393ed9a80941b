import type { mailApi } from '../../core/api/mail.ts';
import { nameKey, printable } from '../../core/rules/text.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';

export interface Letter {
  readonly subject: string;
  readonly paragraphs: readonly string[];
  /** The page of the web panel that it is about. */
  readonly path?: string;
}

export async function ownerAddress({ db }: Services, customerId: number): Promise<string> {
  const users = db.selectFrom('users').select('email').where('customer_id', '=', customerId);
  return (await users.orderBy('id').executeTakeFirstOrThrow()).email;
}

/** Only writes the record, so it can share a transaction and never waits for a mail server. */
export async function mailOwner(
  services: Services,
  customerId: number,
  letter: Letter,
): Promise<void> {
  const { db, secrets, settings } = services;
  const link =
    letter.path && settings.publicUrl ? [new URL(letter.path, settings.publicUrl).href] : [];
  const subject = printable(letter.subject);
  await db
    .insertInto('mails')
    .values({
      recipient: await ownerAddress(services, customerId),
      subject,
      subject_key: nameKey(subject),
      body: secrets.seal(`${[...letter.paragraphs, ...link, settings.brandName].join('\n\n')}\n`),
      status: settings.smtpUrl ? 'pending' : 'outbox',
      attempts: 0,
      send_after: timestamp(services),
      created_at: timestamp(services),
    })
    .execute();
}

export const mailHandlers: Handlers<typeof mailApi> = {
  list(input, { db, secrets, caller }) {
    const query = db
      .selectFrom('mails')
      .selectAll()
      .where(contains(input.q, 'subject_key', 'recipient'));
    return pageOf(query.orderBy('id', 'desc'), input, (rows) =>
      rows.map((row) => ({
        ...row,
        body: caller.actor.role === 'admin' ? secrets.open(row.body) : undefined,
        createdAt: row.created_at,
      })),
    );
  },
};
