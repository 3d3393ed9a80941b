import type { CdnEntry, CdnOffer, CdnOrder } from '../../core/api/cdn.ts';
import { notFound } from '../../core/api/errors.ts';
import { awaitedPayment } from '../../core/rules/billing.ts';
import {
  CDN_PRODUCTS,
  CDN_STEP_LABELS,
  CDN_STEPS,
  entryText,
  PROVIDER_TEXTS,
} from '../../core/rules/cdn.ts';
import { formatBytes } from '../../core/rules/units.ts';
import { checkoutOf } from '../billing/prepayment.ts';
import type { Price } from '../billing/prices.ts';
import type { Db } from '../db/schema.ts';
import { isApex } from '../domains/suffixes.ts';
import type { Call } from '../http/handler.ts';
import type { ServerSettings } from '../settings.ts';
import {
  findOrder,
  orderPermissions,
  stepsOfEntry,
  type EntryRecord,
  type OrderRecord,
} from './queries.ts';
import { trafficThisMonth } from './traffic.ts';

const NOT_BEGUN = { status: 'pending', message: 'Not checked yet.', validation: null } as const;
/** An order is as far as the domain that needs the most. */
const MOST_NEED_FIRST = ['pending', 'action_required', 'in_progress'] as const;

function presentEntry(row: EntryRecord): CdnEntry {
  const steps = CDN_STEPS.map((name) => [
    name,
    { ...(stepsOfEntry(row)[name] ?? NOT_BEGUN), description: CDN_STEP_LABELS[name].description },
  ]);
  return {
    name: row.name,
    apex: isApex(row.name),
    status: row.status,
    enabled: row.enabled === 1,
    retry_at: row.due_at,
    steps: Object.fromEntries(steps) as CdnEntry['steps'],
    domainId: row.domain_id,
    environmentId: row.site_id,
    boltId: row.bolt_id,
  };
}

export function statusMapOf({ entries }: OrderRecord): Record<string, CdnEntry> {
  return Object.fromEntries(entries.map((entry) => [entry.name, presentEntry(entry)]));
}

export async function presentOrder(call: Call<'caller'>, order: OrderRecord): Promise<CdnOrder> {
  const entries = order.entries.map(presentEntry);
  const status =
    MOST_NEED_FIRST.find((each) => entries.some((entry) => entry.status === each)) ?? 'complete';
  return {
    ...order,
    title: entries.map(({ name }) => name).join(', '),
    status,
    success: status === 'complete',
    message: awaitedPayment(checkoutOf(order)) ?? [...new Set(entries.map(entryText))].join(' '),
    ...checkoutOf(order),
    entries,
    usedBytes: await trafficThisMonth(call, order.entries),
    includedBytes: CDN_PRODUCTS[order.type].includedBytes,
    customerId: order.customer_id,
    customerName: order.customer_name,
    createdAt: order.created_at,
    permissions: orderPermissions(call.caller, order),
  };
}

export async function getOrder(db: Db, id: number): Promise<OrderRecord> {
  const order = await findOrder(db, id);
  if (!order) throw notFound('Order');
  return order;
}

export function cdnOffers(
  { cloudflare }: ServerSettings,
  { cents: acdPrice, currency }: Price,
): CdnOffer[] {
  const provider = cloudflare ? 'cloudflare' : 'own';
  const offer = (key: CdnOffer['key'], price: number, what: string): CdnOffer => {
    const { name, includedBytes } = CDN_PRODUCTS[key];
    const description = `${what}, with ${formatBytes(includedBytes)} of bandwidth a month. ${PROVIDER_TEXTS[provider]}`;
    return { key, name, description, provider, price, currency, includedBytes };
  };
  return [
    offer('acd', acdPrice, 'The CDN and full-page caching, set up by our staff'),
    offer('sbcdn', 0, 'Longer caching at the edge and a certificate'),
  ];
}
