import type Stripe from 'stripe';
import { ApiError, conflict } from '../../core/api/errors.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { coinOf } from '../../core/rules/money.ts';
import type { Services } from '../services.ts';
/** Stripe counts these in hundredths, although they have no such coin. */
const KEPT_IN_CENTS = ['ISK', 'UGX'];

function unitOf(currency: string): number {
  return KEPT_IN_CENTS.includes(currency) ? 1 : coinOf(currency);
}

export function toStripe(cents: number, currency: string): number {
  return cents / unitOf(currency);
}

export function fromStripe(amount: number, currency: string): number {
  return amount * unitOf(currency);
}

export async function openStripe({ settings: { stripe } }: Services): Promise<Stripe> {
  if (!stripe) throw conflict('The provider takes no cards.');
  const { default: Client } = await import('stripe');
  const { hostname: host, port, protocol } = new URL(stripe.api);
  const isPlain = protocol === 'http:';
  return new Client(stripe.secretKey, {
    host,
    port: port || (isPlain ? 80 : 443),
    protocol: isPlain ? 'http' : 'https',
    timeout: stripe.seconds * SECOND,
    telemetry: false,
  });
}

/** Stripe has said no to this very request, and so has done nothing. After any other error there is no knowing. */
export function isRefusal(error: unknown): error is Error {
  const { type } = error as { type?: string };
  return type === 'StripeCardError' || type === 'StripeInvalidRequestError';
}

/** For a call that someone is waiting for. */
export async function askStripe<T>(
  services: Services,
  ask: (stripe: Stripe) => Promise<T>,
): Promise<T> {
  try {
    return await ask(await openStripe(services));
  } catch (error) {
    if (error instanceof ApiError) throw error;
    if (isRefusal(error)) throw conflict(`The billing provider refused this. ${error.message}`);
    noteSilence(services, error);
    throw new ApiError(
      503,
      'The billing provider does not answer. Nothing was charged. Try again in a moment.',
    );
  }
}

/** The message of an authentication error quotes a part of the key. */
export function noteSilence({ log }: Services, error: unknown): void {
  const { type } = error as { type?: string };
  if (!type?.startsWith('Stripe')) throw error;
  log.info(`Stripe gave no usable answer (${type})`);
}

export function idOf(value: string | { id: string } | null | undefined): string | undefined {
  return typeof value === 'string' ? value : value?.id;
}
