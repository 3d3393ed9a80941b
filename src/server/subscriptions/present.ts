import { sql, type SqlBool } from 'kysely';
import type { Subscription } from '../../core/api/subscriptions.ts';
import { DAY, SECOND } from '../../core/rules/dates.ts';
import { priceOfTerm } from '../../core/rules/money.ts';
import { permissionsAt } from '../access/scope.ts';
import { findInvoice } from '../billing/books.ts';
import { addonPriceIn } from '../billing/prices.ts';
import { IS_GONE, IS_TURNED_OFF, periodOf } from '../billing/recurring.ts';
import { boltPlace } from '../bolts/queries.ts';
import { offeredPlans } from '../catalogue/plans.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { hasPaidTerm, isOnTrial } from './proration.ts';
import { loadState, type SubscriptionState } from './state.ts';

function statusOf(services: Services, state: SubscriptionState): Subscription['status'] {
  if (state.renewsAt === null) return 'cancelled';
  if (state.bolt.delete_at) return 'non_renewing';
  return isOnTrial(state, timestamp(services)) ? 'in_trial' : 'active';
}

async function addonsOf(
  { db }: Services,
  { bolt, items, deal, currency }: SubscriptionState,
): Promise<Subscription['addons']> {
  const charges = db.selectFrom('recurring_charges').selectAll().where('bolt_id', '=', bolt.id);
  const own = await charges
    .where('renews_at', 'is not', null)
    .where(sql<SqlBool>`not ${IS_GONE} and not ${IS_TURNED_OFF}`)
    .orderBy('id')
    .execute();
  return [
    ...items
      .filter(({ key }) => key !== 'plan')
      .map(({ name, price }) => ({
        name,
        price: priceOfTerm(price, deal.period),
        currency,
        period: deal.period,
      })),
    ...own.map((charge) => ({ ...charge, name: charge.description, period: periodOf(charge) })),
  ];
}

export async function showSubscription(
  call: Call<'caller'>,
  boltId: number,
  invoiceId?: number,
): Promise<Subscription> {
  const state = await loadState(call, boltId);
  const { bolt, deal, payer, currency, renewsAt, scheduled } = state;
  const priced = (monthly: number): number =>
    payer.isBilled ? priceOfTerm(monthly, deal.period) : 0;
  const next = { ...deal, ...scheduled };
  const trialLeft = Date.parse(state.trialEndsAt ?? timestamp(call)) - call.clock.now();
  const invoice = await findInvoice(call.db, invoiceId ?? 0);
  return {
    id: boltId,
    boltName: bolt.name,
    status: statusOf(call, state),
    billed: payer.isBilled,
    plan: deal.plan,
    customer: { id: payer.id, name: bolt.customer_name },
    billing_period: 1,
    billing_period_unit: deal.period,
    currency_code: currency,
    renewal_date: renewsAt === null ? null : Math.floor(Date.parse(renewsAt) / SECOND),
    plan_price: priced(deal.price),
    addons_price: priced(deal.storagePrice),
    total_price: priced(deal.price + deal.storagePrice),
    trial_days_left: Math.max(0, Math.ceil(trialLeft / DAY)),
    custom_contract: state.contract !== null,
    contractNote: state.contract,
    extraStorage: deal.storage / 1024,
    storagePrice: payer.isBilled
      ? (addonPriceIn(call.settings, 'storagePrice', currency) ?? null)
      : null,
    addons: payer.isBilled ? await addonsOf(call, state) : [],
    has_scheduled_changes: scheduled !== null,
    scheduled: scheduled && {
      plan: next.plan.name,
      period: next.period,
      extraStorage: next.storage / 1024,
    },
    offers: await offeredPlans(call, {
      ...payer,
      currency: hasPaidTerm(state) ? currency : payer.currency,
    }),
    invoiceId: invoice?.amount_due ? invoice.id : null,
    permissions: permissionsAt(call.caller, boltPlace(bolt)),
  };
}
