import type Stripe from 'stripe';
import { ApiError, conflict } from '../../core/api/errors.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { coinOf } from '../../core/rules/money.ts';
import type { Services } from '../services.ts';

/** Stripe counts these in hundredths, although they have no such coin. */
const KEPT_IN_CENTS = ['ISK', 'UGX'];
const IN_THOUSANDTHS = ['BHD', 'JOD', 'KWD', 'OMR', 'TND'];

/** The cents in Stripe's unit. */
function unitOf(currency: string): number {
  if (IN_THOUSANDTHS.includes(currency)) return 0.1;
  return KEPT_IN_CENTS.includes(currency) ? 1 : coinOf(currency);
}

export function toStripe(cents: number, currency: string): number {
  return Math.round(cents / unitOf(currency));
}

export function fromStripe(amount: number, currency: string): number {
  return Math.round(amount * unitOf(currency));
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

function hasCode(error: unknown, code: string): boolean {
  return isRefusal(error) && 'code' in error && error.code === code;
}

/** Stripe's minimum depends on the currency and on the provider's account, so only Stripe can tell. */
export function isTooSmall(error: unknown): boolean {
  return hasCode(error, 'amount_too_small');
}

/** Nothing if it has been deleted there, or was made with another key, such as the one for tests. */
export async function findCustomer(
  stripe: Stripe,
  id: string,
): Promise<Stripe.Customer | undefined> {
  const found = await stripe.customers.retrieve(id).catch((error: unknown) => {
    if (!hasCode(error, 'resource_missing')) throw error;
  });
  return found && !found.deleted ? found : undefined;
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
