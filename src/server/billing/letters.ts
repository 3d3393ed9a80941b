import { formatDate } from '../../core/rules/dates.ts';
import { documentNumber } from '../../core/rules/money.ts';
import { formatPrice } from '../../core/rules/units.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { mailTo, type Letter } from '../mail/outbox.ts';
import { selectMembers } from '../members/queries.ts';
import { timestamp, type Services } from '../services.ts';
import type { InvoiceRow, NoteRow } from './books.ts';
import { findPayer } from './payer.ts';

type Document = Pick<InvoiceRow, 'customer_id' | 'bolt_id'>;

/** To the owner, if the account still exists, and to the Bolt's billing users. */
async function mailPayers(
  services: Services,
  { customer_id, bolt_id }: Document,
  letter: Letter,
): Promise<void> {
  const members = await selectMembers(services.db)
    .where('bolt_id', '=', bolt_id ?? 0)
    .where('bolt_members.role', '=', 'billing')
    .execute();
  for (const person of [await findPayer(services, customer_id), ...members])
    if (person?.email) await mailTo(services, person.email, letter);
}

function numberOf({ id }: InvoiceRow): string {
  return documentNumber('invoices', id);
}

function dueText({ amount_due, currency }: InvoiceRow): string {
  return formatPrice(amount_due, currency);
}

function howToPay({ settings }: Services, invoice: InvoiceRow): string[] {
  const { bankDetails } = settings;
  return bankDetails
    ? [`By bank transfer, give ${numberOf(invoice)} as the reference:\n${bankDetails}`]
    : [];
}

function payLetter(services: Services, invoice: InvoiceRow, subject: string, text: string): Letter {
  return {
    subject,
    paragraphs: [text, ...howToPay(services, invoice)],
    path: webPaths.checkout(invoice.id),
  };
}

export function mailInvoice(services: Services, invoice: InvoiceRow): Promise<void> {
  const subject = `Invoice ${numberOf(invoice)}: ${formatPrice(invoice.total, invoice.currency)}`;
  const by = invoice.charge_at
    ? 'is taken from your saved card'
    : `is due by ${formatDate(invoice.due_at)}`;
  const letter =
    invoice.amount_due === 0
      ? { subject, paragraphs: ['Your credit covers it.'], path: webPaths.billing }
      : payLetter(services, invoice, subject, `${dueText(invoice)} ${by}.`);
  return mailPayers(services, invoice, { ...letter, attachment: `invoices ${invoice.id}` });
}

export function mailNote(
  services: Services,
  { id, customer_id, total, currency }: NoteRow,
): Promise<void> {
  return mailPayers(
    services,
    { customer_id, bolt_id: null },
    {
      subject: `Credit note ${documentNumber('credit_notes', id)}: ${formatPrice(total, currency)}`,
      paragraphs: ['Unless it is refunded, it is used on your open and coming invoices.'],
      path: webPaths.creditNotes,
      attachment: `credit_notes ${id}`,
    },
  );
}

export function mailReceipt(
  services: Services,
  invoice: InvoiceRow,
  amount: number,
): Promise<void> {
  return mailPayers(services, invoice, {
    subject: `We have received ${formatPrice(amount, invoice.currency)} for ${numberOf(invoice)}`,
    paragraphs: ['Thank you.'],
    path: webPaths.billing,
  });
}

export function mailCardFailure(
  services: Services,
  invoice: InvoiceRow,
  reason: string,
): Promise<void> {
  const text = `${reason} Please pay ${dueText(invoice)} by ${formatDate(invoice.due_at)}.`;
  return mailPayers(
    services,
    invoice,
    payLetter(services, invoice, `The card payment of ${numberOf(invoice)} failed`, text),
  );
}

export function mailReminder(services: Services, invoice: InvoiceRow): Promise<void> {
  const letter =
    invoice.blocks_at <= timestamp(services)
      ? payLetter(
          services,
          invoice,
          `Your account is blocked until ${numberOf(invoice)} is paid`,
          `${dueText(invoice)} is overdue. Your sites serve on, and paying opens the panel at once.`,
        )
      : payLetter(
          services,
          invoice,
          `Reminder: ${numberOf(invoice)} is due`,
          `Please pay ${dueText(invoice)}. Otherwise your account is blocked on ${formatDate(invoice.blocks_at)}.`,
        );
  return mailPayers(services, invoice, letter);
}
