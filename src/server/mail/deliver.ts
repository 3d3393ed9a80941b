import { buffer } from 'node:stream/consumers';
import { HOUR, MINUTE, SECOND } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';
import type { DocumentKind } from '../billing/books.ts';
import { documentPdf } from '../billing/pdf.ts';
import { tryLease } from '../db/leases.ts';
import type { RowOf } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';

/** With pauses that double up to six hours, that is two days of trying. */
export const MAIL_ATTEMPTS = 16;
const PATIENCE = 15 * SECOND;

export function retryPause(earlierAttempts: number): number {
  return Math.min(MINUTE * 2 ** earlierAttempts, 6 * HOUR);
}

async function attachmentsOf(
  services: Services,
  { attachment }: RowOf<'mails'>,
): Promise<{ filename: string; content: Buffer }[]> {
  if (!attachment) return [];
  const [kind, id] = attachment.split(' ');
  const { name, bytes } = await documentPdf(services, kind as DocumentKind, Number(id));
  return [{ filename: name, content: await buffer(bytes) }];
}

async function send(services: Services, mail: RowOf<'mails'>): Promise<void> {
  const { settings, secrets } = services;
  const { createTransport } = await import('nodemailer');
  const timeouts = {
    connectionTimeout: PATIENCE,
    greetingTimeout: PATIENCE,
    socketTimeout: PATIENCE,
  };
  await createTransport({ url: settings.smtpUrl, ...timeouts }).sendMail({
    from: { name: settings.brandName, address: settings.mailFrom ?? settings.adminEmail },
    to: { name: '', address: mail.recipient },
    subject: mail.subject,
    attachments: await attachmentsOf(services, mail),
    text: secrets.open(mail.body),
  });
}

async function attempt(services: Services, mail: RowOf<'mails'>): Promise<Partial<RowOf<'mails'>>> {
  try {
    await send(services, mail);
    return { status: 'sent', error: null };
  } catch (error) {
    const attempts = mail.attempts + 1;
    const { responseCode = 0, command } = error as { responseCode?: number; command?: string };
    // A wrong login is the operator's to mend, and the mail is then still wanted.
    const isUndeliverable = responseCode >= 500 && command === 'RCPT TO';
    return {
      attempts,
      error: messageOf(error),
      status: isUndeliverable || attempts >= MAIL_ATTEMPTS ? 'failed' : 'pending',
      send_after: timestamp(services, retryPause(mail.attempts)),
    };
  }
}

export async function deliverMail(services: Services, signal: AbortSignal): Promise<void> {
  const { db, settings } = services;
  const due = (): Promise<RowOf<'mails'> | undefined> =>
    db
      .selectFrom('mails')
      .selectAll()
      .where('status', '=', 'pending')
      .where('send_after', '<=', timestamp(services))
      .orderBy('id')
      .limit(1)
      .executeTakeFirst();
  const lease = settings.smtpUrl && (await due()) && (await tryLease(services, ['mail']));
  if (!lease) return;
  try {
    for (let mail = await due(); mail && !signal.aborted; mail = await due()) {
      await db
        .updateTable('mails')
        .set(await attempt(services, mail))
        .where('id', '=', mail.id)
        .execute();
    }
  } finally {
    await lease.release();
  }
}
