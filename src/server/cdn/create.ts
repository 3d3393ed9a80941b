import type { CdnOrder } from '../../core/api/cdn.ts';
import { conflict, invalid, notFound } from '../../core/api/errors.ts';
import { hasOrderAlready } from '../../core/rules/cdn.ts';
import { checkPermissions, reach } from '../access/authorize.ts';
import { holdBooks } from '../billing/books.ts';
import { awaitPayment } from '../billing/prepayment.ts';
import { refuseIfFixed } from '../certificates/links.ts';
import { withLease } from '../db/leases.ts';
import { selectDomains, type DomainRecord } from '../domains/queries.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { acdCharge } from './charge.ts';
import { selectEntries } from './queries.ts';

interface NewOrder {
  readonly type: CdnOrder['type'];
  readonly domainIds: readonly number[];
  readonly customerId?: number;
  readonly requestKey?: string;
}

async function managedDomain({ db, caller }: Call<'caller'>, id: number): Promise<DomainRecord> {
  const { target, permissions } = await reach.domain(db, caller, id);
  checkPermissions(permissions, ['domain.manage']);

  refuseIfFixed(target);
  return target;
}

function insertOrder(
  services: Services,
  order: NewOrder,
  customer_id: number,
  domains: readonly DomainRecord[],
): Promise<number> {
  const created_at = timestamp(services);
  const provider = services.settings.cloudflare ? ('cloudflare' as const) : ('own' as const);
  const start =
    order.type === 'acd'
      ? { status: 'pending' as const }
      : { status: 'in_progress' as const, due_at: created_at };
  return services.db.transaction().execute(async (db) => {
    const { id: order_id } = await db
      .insertInto('cdn_orders')
      .values({
        customer_id,
        type: order.type,
        provider,
        request_key: order.requestKey,
        created_at,
      })
      .returning('id')
      .executeTakeFirstOrThrow();
    const fresh = {
      ...start,
      order_id,
      provider,
      steps: '{}',
      enabled: 0,
      claimed: 0,
      checks: 0,
      created_at,
    } as const;
    await db
      .insertInto('cdn_entries')
      .values(domains.map(({ id, site_id, name }) => ({ ...fresh, domain_id: id, site_id, name })))
      .execute();
    if (order.type === 'acd')
      await awaitPayment(await holdBooks(services, db), acdCharge(order_id, domains));
    return order_id;
  });
}

/** Gives the order's id. */
export async function createOrder(call: Call<'caller'>, order: NewOrder): Promise<number> {
  const ids = [...new Set(order.domainIds)];
  const domains = await Promise.all(ids.map((id) => managedDomain(call, id)));
  const customerId = order.customerId ?? domains[0]?.customer_id ?? 0;
  if (domains.some(({ customer_id }) => customer_id !== customerId))
    throw invalid({ domainIds: "All of an order's domains must belong to its customer." });

  return withLease(call, `CDN orders of customer ${customerId}`, async () => {
    const taken = await selectEntries(call.db)
      .innerJoin('cdn_orders', 'cdn_orders.id', 'cdn_entries.order_id')
      .select(['cdn_orders.id as order_id', 'cdn_orders.request_key'])
      .where('domain_id', 'in', ids)
      .executeTakeFirst();
    if (taken && taken.request_key === order.requestKey) return taken.order_id;
    if (taken) throw conflict(hasOrderAlready(taken.name));
    return insertOrder(call, order, customerId, domains);
  });
}

/** The domain of this name, and its www if that is on the same site and has no order. */
export async function domainAndWww({ db }: Services, name: string): Promise<number[]> {
  const named = (each: string): ReturnType<typeof selectDomains> =>
    selectDomains(db).where('domains.name', '=', each);
  const domain = await named(name).executeTakeFirst();
  if (!domain) throw notFound('Domain');
  const www = await named(`www.${name}`)
    .where('domains.site_id', '=', domain.site_id)
    .where('domains.id', 'not in', selectEntries(db).clearSelect().select('domains.id'))
    .execute();
  return [domain, ...www].map(({ id }) => id);
}
