import type { Updateable } from 'kysely';
import type { CdnStep } from '../../core/api/cdn.ts';
import type { CdnStepName } from '../../core/rules/cdn.ts';
import type { Permission } from '../../core/rules/permissions.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt, placeOfSitePart } from '../access/scope.ts';
import { awaitedInvoice, lapsedInvoice } from '../billing/prepayment.ts';
import type { Db, Tables } from '../db/schema.ts';

export type Steps = Partial<Record<CdnStepName, Omit<CdnStep, 'description'>>>;

/** Only the entries whose domain is still there. */
export function selectEntries(db: Db) {
  return db
    .selectFrom('cdn_entries')
    .innerJoin('domains', 'domains.id', 'cdn_entries.domain_id')
    .innerJoin('sites', 'sites.id', 'domains.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .where('sites.deleted_at', 'is', null)
    .selectAll('cdn_entries')
    .select(['domains.id as domain_id', 'sites.bolt_id', 'bolts.customer_id', 'bolts.server_id']);
}

export type EntryRecord = Awaited<ReturnType<ReturnType<typeof selectEntries>['execute']>>[number];

export function selectOrders(db: Db) {
  return db
    .selectFrom('cdn_orders')
    .innerJoin('customers', 'customers.id', 'cdn_orders.customer_id')
    .selectAll('cdn_orders')
    .select([
      'customers.name as customer_name',
      awaitedInvoice('acd', 'cdn_orders.id').as('awaited_invoice'),
      lapsedInvoice('acd', 'cdn_orders.id').as('lapsed_invoice'),
    ]);
}

type OrderRow = Awaited<ReturnType<ReturnType<typeof selectOrders>['execute']>>[number];
export type OrderRecord = OrderRow & { readonly entries: readonly EntryRecord[] };

export async function withEntries(db: Db, orders: readonly OrderRow[]): Promise<OrderRecord[]> {
  const entries = await selectEntries(db)
    .where('order_id', 'in', [0, ...orders.map(({ id }) => id)])
    .orderBy('cdn_entries.id')
    .execute();
  return orders.map((order) => ({
    ...order,
    entries: entries.filter(({ order_id }) => order_id === order.id),
  }));
}

export async function findOrder(db: Db, id: number): Promise<OrderRecord | undefined> {
  const [order] = await withEntries(
    db,
    await selectOrders(db).where('cdn_orders.id', '=', id).execute(),
  );
  return order?.entries.length ? order : undefined;
}

/** What the caller may do at every one of the order's domains. */
export function orderPermissions(caller: Caller, { entries }: OrderRecord): Permission[] {
  const held = entries.map((entry) => permissionsAt(caller, placeOfSitePart(entry)));
  return (held[0] ?? []).filter((permission) => held.every((each) => each.includes(permission)));
}

export function stepsOfEntry({ steps }: Pick<EntryRecord, 'steps'>): Steps {
  return JSON.parse(steps) as Steps;
}

export async function updateEntry(
  db: Db,
  id: number,
  values: Updateable<Tables['cdn_entries']>,
): Promise<void> {
  await db.updateTable('cdn_entries').set(values).where('id', '=', id).execute();
}

export function entryLease(id: number): string {
  return `CDN entry ${id}`;
}
