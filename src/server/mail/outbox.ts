import type { Mail, mailApi } from '../../core/api/mail.ts';
import { nameKey, printable } from '../../core/rules/text.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';
import { selectMembers, siteLimitOf } from '../members/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { apiUrl } from '../sites/identity.ts';

export interface Letter {
  readonly subject: string;
  readonly paragraphs: readonly string[];
  /** The page of the web panel that it is about. */
  readonly path?: string;
  /** As `invoices 12`: the document whose PDF goes with it. */
  readonly attachment?: string;
}

export async function ownerAddress({ db }: Services, customerId: number): Promise<string> {
  const users = db.selectFrom('users').select('email').where('customer_id', '=', customerId);
  return (await users.orderBy('id').executeTakeFirstOrThrow()).email;
}

export function linkTo({ settings }: Services, path: string): string {
  return apiUrl(settings) + path;
}

export async function keepInOutbox(
  services: Services,
  recipient: string,
  subject: string,
  body: string,
  status: Mail['status'],
  attachment?: string,
): Promise<void> {
  const times = { send_after: timestamp(services), created_at: timestamp(services) };
  await services.db
    .insertInto('mails')
    .values({
      recipient,
      subject,
      subject_key: nameKey(subject),
      body: services.secrets.seal(body),
      status,
      attachment,
      attempts: 0,
      ...times,
    })
    .execute();
}

/** Only writes the record, so it can share a transaction and never waits for a mail server. */
export function mailTo(services: Services, address: string, letter: Letter): Promise<void> {
  const { publicUrl, brandName, smtpUrl } = services.settings;
  const link = letter.path && publicUrl ? [linkTo(services, letter.path)] : [];
  const body = `${[...letter.paragraphs, ...link, brandName].join('\n\n')}\n`;
  return keepInOutbox(
    services,
    address,
    printable(letter.subject),
    body,
    smtpUrl ? 'pending' : 'outbox',
    letter.attachment,
  );
}

export async function mailOwner(
  services: Services,
  customerId: number,
  letter: Letter,
): Promise<void> {
  await mailTo(services, await ownerAddress(services, customerId), letter);
}

/** To a site's owner and its technical contacts. */
export async function mailAlert(
  services: Services,
  site: { customer_id: number; bolt_id: number; site_id: number },
  letter: Letter,
): Promise<void> {
  await mailOwner(services, site.customer_id, letter);
  const contacts = await selectMembers(services.db)
    .where('bolt_id', '=', site.bolt_id)
    .where('bolt_members.role', '=', 'technical')
    .execute();
  for (const contact of contacts) {
    if (contact.email && (siteLimitOf(contact)?.includes(site.site_id) ?? true))
      await mailTo(services, contact.email, letter);
  }
}

export const mailHandlers: Handlers<typeof mailApi> = {
  list(input, { db, secrets, caller }) {
    const query = db
      .selectFrom('mails')
      .selectAll()
      .where(contains(input.q, 'subject_key', 'recipient'))
      .$if(input.status !== undefined, (mails) =>
        mails.where('status', '=', input.status ?? 'outbox'),
      );
    return pageOf(query.orderBy('id', 'desc'), input, (rows) =>
      rows.map((row) => ({
        ...row,
        body: caller.actor.role === 'admin' ? secrets.open(row.body) : undefined,
        createdAt: row.created_at,
      })),
    );
  },
};
