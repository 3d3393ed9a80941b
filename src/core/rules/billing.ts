import type { Fact } from '../actions/action.ts';
import type { Checkout, InvoiceLine } from '../api/invoices.ts';
import { formatDate } from './dates.ts';
import { documentNumber } from './money.ts';
import { capitalize } from './text.ts';
import { formatPrice } from './units.ts';

export const NOTHING_DUE = 'Nothing is due on this invoice.';

export const BILLING_IS_OFF = 'Billing is turned off here.';

export const POPUP_BLOCKED =
  'The checkout popup could not be opened. Allow popups for this page, or use the link.';

export function lineText({ description, from, to }: InvoiceLine): string {
  return from && to ? `${description}, ${formatDate(from)} to ${formatDate(to)}` : description;
}

export function noDedicatedText({ name }: { name: string }): string {
  return `The ${name} plan includes no dedicated server.`;
}

function lapsedText({ number }: { number: string }): string {
  return `${number} has lapsed. The order still stands, and a new invoice takes it up again.`;
}

export function checkoutText(checkout: Checkout): string {
  const { status, number, amountDue, currency, failure } = checkout;
  if (checkout.orderWaits) return `${failure ?? ''} ${lapsedText(checkout)}`.trim();
  return {
    open: `${formatPrice(amountDue, currency)} is to be paid for ${number}.`,
    paid: `${number} is paid, and what it buys is being set up.`,
    complete: `${number} is paid. Thank you.`,
    failed: failure ?? '',
    canceled: `${number} has been canceled. To go on, place the order anew.`,
  }[status];
}

/** The ways to pay. */
export function payFacts({ url, bankDetails, number, status }: Checkout): Fact[] {
  if (status !== 'open') return [];
  const bank = bankDetails?.trim().replace(/\s*\n\s*/g, ', ');
  return [
    ...(url ? [{ label: 'Pay by card', value: url }] : []),
    { label: 'Bank transfer', value: bank ?? 'Ask support for the bank details.', isProse: !bank },
    { label: 'Reference', value: number },
  ];
}

export function reasonText(code: string): string {
  return capitalize(code.replaceAll('_', ' '));
}

export interface AwaitedCheckout {
  readonly checkoutId: number | null;
  readonly checkoutLapsed: boolean;
}

/** What an order that may have to be paid first still waits for. */
export function awaitedPayment({
  checkoutId,
  checkoutLapsed,
}: AwaitedCheckout): string | undefined {
  if (!checkoutId) return undefined;
  const number = documentNumber('invoices', checkoutId);
  const how = `\`panel billing pay ${checkoutId}\`, or under Billing.`;
  return checkoutLapsed
    ? `Its invoice ${number} has lapsed. Get a new one with ${how}`
    : `It waits for the payment of invoice ${number}: ${how}`;
}
