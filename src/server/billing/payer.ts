import type { Updateable } from 'kysely';
import { notFound } from '../../core/api/errors.ts';
import { detailsOf } from '../account/details.ts';
import type { Db, RowOf, Tables } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import type { Services } from '../services.ts';

export interface Payer {
  readonly id: number;
  readonly email: string;
  readonly currency: string;
  /** False with billing off, and for the provider's own account. */
  readonly isBilled: boolean;
  readonly paysFirst: boolean;
  readonly hadTrial: boolean;
  readonly taxRate: number;
  /** As a document shows it. */
  readonly address: string;
  readonly stripeCustomer: string | null;
  readonly card: string | null;
}

function addressOf(customer: RowOf<'customers'>, owner: RowOf<'users'>): string {
  const { address, postalCode, city, vatNumber } = detailsOf(customer);
  const country =
    owner.country && new Intl.DisplayNames('en', { type: 'region' }).of(owner.country);
  return [
    customer.name,
    address,
    `${postalCode} ${city}`.trim(),
    country,
    vatNumber && `VAT number ${vatNumber}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Nothing, once the account has been deleted. */
export async function findPayer(
  { db, settings }: Services,
  id: number,
): Promise<Payer | undefined> {
  const customer = await db
    .selectFrom('customers')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  const users = db.selectFrom('users').selectAll().where('customer_id', '=', id);
  const owner = await users.orderBy('id').executeTakeFirst();
  if (!customer || !owner) return undefined;
  const { taxRates, billing, stripe } = settings;
  const isBilled = billing && !customer.is_provider;
  const usually = stripe !== undefined && customer.stripe_card === null;
  return {
    id,
    email: owner.email,
    currency: customer.currency ?? settings.currency,
    isBilled,
    paysFirst: isBilled && Boolean(customer.use_checkout ?? usually),
    hadTrial: customer.had_trial === 1,
    taxRate: taxRates[owner.country ?? ''] ?? taxRates.OTHER ?? 0,
    address: addressOf(customer, owner),
    stripeCustomer: customer.stripe_customer,
    card: customer.stripe_card,
  };
}

export async function getPayer(services: Services, id: number): Promise<Payer> {
  const payer = await findPayer(services, id);
  if (!payer) throw notFound('Customer');
  return payer;
}

export async function updatePayer(
  db: Db,
  id: number,
  values: Updateable<Tables['customers']>,
): Promise<void> {
  await db
    .updateTable('customers')
    .set({ id, ...values })
    .where('id', '=', id)
    .execute();
}

/** The account that a call is about: the caller's own, or for staff any. */
export function calledAccount({ caller }: Call<'account'>, customerId?: number): number {
  const own = caller.actsAs.customer_id;
  if (customerId !== undefined && customerId !== own && !caller.staffPowers)
    throw notFound('Account');
  return customerId ?? own;
}
