import * as z from 'zod';
import type { Period } from './terms.ts';

// Every amount is in cents, which are hundredths also where a currency has no such coin.

const WITHOUT_CENTS = new Set(
  'BIF CLP DJF GNF ISK JPY KMF KRW MGA PYG RWF UGX VND VUV XAF XOF XPF'.split(' '),
);

const LARGEST = 1e11;

/** The cents in the smallest amount that can be paid. */
export function coinOf(currency: string): number {
  return WITHOUT_CENTS.has(currency) ? 100 : 1;
}

/** `amount * part / whole` to the nearest coin. A half goes away from zero, so a credit mirrors its charge. */
export function share(amount: number, part: number, whole: number, currency: string): number {
  const coin = BigInt(coinOf(currency));
  const [above, below] = [BigInt(Math.abs(amount)) * BigInt(part), BigInt(whole) * coin];
  const size = Number(((2n * above + below) / (2n * below)) * coin);
  return amount < 0 && size > 0 ? -size : size;
}

/** As people write it: `29`, `29.50`, `29,50`, `1,299.00` or `$29`. */
export function centsIn(text: string): number | undefined {
  const bare = text.replace(/[\s$€£]/g, '');
  const [, sign, whole, fraction = ''] =
    /^(-?)(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d{1,2}))?$/.exec(bare) ??
    /^(-?)(\d+|\d{1,3}(?:\.\d{3})+),(\d{1,2})$/.exec(bare) ??
    [];
  if (whole === undefined) return undefined;
  return Number(`${sign}${whole.replace(/\D/g, '')}${fraction.padEnd(2, '0')}`);
}

export function amountText(cents: number): string {
  return (cents / 100).toFixed(2);
}

/** In cents. */
export function amountFrom(least: number): z.ZodInt {
  return z
    .int('Give an amount, such as 29.00. The API takes whole cents.')
    .min(least, {
      error: ({ input }) =>
        `The amount must be at least ${amountText(least)}, and it is ${amountText(Number(input))}.`,
    })
    .max(LARGEST, `The amount can be at most ${amountText(LARGEST)}.`);
}

export const currencyCode = z
  .string('Currency value is required')
  .trim()
  .toUpperCase()
  .regex(/^[A-Z]{3}$/, 'The value must be a code such as EUR');

/** Cents by currency, or text such as `USD=29 EUR=27.50`. */
export const priceList = z.preprocess(
  (value) =>
    typeof value === 'string'
      ? Object.fromEntries(
          value
            .split(/(?<![\s,;])[\s,;]+(?=[a-z]{3})/i)
            .filter((pair) => pair.trim() !== '')
            .map((pair) => [
              pair.trim().slice(0, 3),
              centsIn(
                pair
                  .trim()
                  .slice(3)
                  .replace(/^\s*[=:]/, ''),
              ),
            ]),
        )
      : value,
  z.record(currencyCode, amountFrom(0), 'Give prices as USD=29 EUR=27.50.'),
);

export function priceListText(prices: Readonly<Record<string, number>>): string {
  return Object.entries(prices)
    .map(([currency, cents]) => `${currency}=${amountText(cents)}`)
    .join(' ');
}

/** One month of a year is free. */
const PAID_MONTHS: Record<Period, number> = { month: 1, year: 11 };

export function monthlyOf(price: number, period: Period): number {
  return price / PAID_MONTHS[period];
}
export function priceOfTerm(monthly: number, period: Period): number {
  return PAID_MONTHS[period] * monthly;
}

export function documentNumber(kind: 'invoices' | 'credit_notes', id: number): string {
  return `${kind === 'invoices' ? 'INV' : 'CN'}-${`${id}`.padStart(6, '0')}`;
}
