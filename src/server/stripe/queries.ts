import type { Services } from '../services.ts';

/** Pages that could still take money, though their invoice is withdrawn, void or paid in another way. */
export function needlessPages({ db }: Services) {
  return db
    .selectFrom('payment_attempts')
    .innerJoin('invoices', 'invoices.id', 'payment_attempts.invoice_id')
    .where('payment_attempts.status', '=', 'open')
    .where('payment_attempts.kind', '=', 'checkout')
    .where('invoices.amount_due', '=', 0);
}
