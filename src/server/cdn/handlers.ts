import { sql } from 'kysely';
import { cdnApi, type CdnEntry, type CdnOrder } from '../../core/api/cdn.ts';
import { conflict } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import { domainIn } from '../../core/rules/domains.ts';
import { visibleTo } from '../access/scope.ts';
import { holdBooks } from '../billing/books.ts';
import { refuseUntilPaid } from '../billing/prepayment.ts';
import { offeredPrices } from '../billing/prices.ts';
import { startCharge } from '../billing/recurring.ts';
import { withLease } from '../db/leases.ts';
import { contains, pageOf } from '../db/lists.ts';
import { changeForGood, type Pending } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';
import { SITE_PLACE } from '../sites/queries.ts';
import { advanceEntry, type Round } from './advance.ts';
import { acdCharge } from './charge.ts';
import { createOrder, domainAndWww } from './create.ts';
import { cdnOffers, getOrder, presentOrder, statusMapOf } from './present.ts';
import { entryLease, selectEntries, selectOrders, updateEntry, withEntries } from './queries.ts';

async function showOrder(call: Call<'caller'>, id: number): Promise<CdnOrder> {
  return presentOrder(call, await getOrder(call.db, id));
}

function advancing(round: Round) {
  return async (_input: unknown, call: Call<'order'>): Promise<Record<string, CdnEntry>> => {
    const { id: orderId, entries } = call.target;
    await Promise.all(
      entries.map(({ id }) => withLease(call, entryLease(id), () => advanceEntry(call, id, round))),
    );
    return statusMapOf(await getOrder(call.db, orderId));
  };
}

function list(
  input: ParsedInputOf<typeof cdnApi.list>,
  call: Call<'caller'>,
): Promise<Page<CdnOrder>> {
  const { siteId, name, q } = input;
  const orderIds = selectEntries(call.db)
    .where('order_id', 'is not', null)
    .clearSelect()
    .select('order_id');
  let matching = orderIds.where(contains(q && (domainIn(q) ?? q), 'cdn_entries.name'));
  if (siteId) matching = matching.where('cdn_entries.site_id', '=', siteId);
  if (name !== undefined) matching = matching.where('cdn_entries.name', '=', name);
  const hidden = orderIds.where(({ not }) => not(visibleTo(call.caller, 'site.read', SITE_PLACE)));
  const query = selectOrders(call.db)
    .where('cdn_orders.id', 'in', matching)
    .where('cdn_orders.id', 'not in', hidden)
    .orderBy(
      ({ eb }) => eb('cdn_orders.id', 'in', orderIds.where('cdn_entries.status', '=', 'pending')),
      'desc',
    )
    .orderBy('cdn_orders.id', 'desc');
  return pageOf(query, input, async (rows) =>
    Promise.all((await withEntries(call.db, rows)).map((order) => presentOrder(call, order))),
  );
}

export const cdnHandlers: Handlers<typeof cdnApi> = {
  list,
  offers: async (_input, call) => cdnOffers(call.settings, (await offeredPrices(call))('acdPrice')),
  show: (_input, call) => presentOrder(call, call.target),
  status: (_input, { target }) => statusMapOf(target),
  resume: advancing({ retry: true }),
  nextStep: advancing({ upTo: 'next' }),
  verifyOwnership: advancing({ upTo: 'ownership' }),
  verifySsl: advancing({ upTo: 'ssl' }),
  verifyRouting: advancing({ upTo: 'routing' }),
  create: async (input, call) =>
    showOrder(call, await createOrder(call, { ...input, type: 'sbcdn' })),

  async orderFor({ type, domain }, call) {
    return showOrder(
      call,
      await createOrder(call, { type, domainIds: await domainAndWww(call, domain) }),
    );
  },

  async fulfil({ orderId }, call) {
    const waiting = call.target.entries.filter(({ status }) => status === 'pending');
    if (waiting.length === 0) throw conflict('This order does not wait for staff.');
    refuseUntilPaid(call.target);
    const siteIds = waiting.map(({ site_id }) => site_id);
    call.meta.pending = await changeForGood(call, async (db) => {
      await db.updateTable('sites').set({ cache_mode: 'all' }).where('id', 'in', siteIds).execute();
      for (const { id } of waiting)
        await updateEntry(db, id, { enabled: 1, status: 'in_progress', due_at: timestamp(call) });
      await startCharge(await holdBooks(call, db), acdCharge(orderId, waiting));
      return [...new Set(siteIds)];
    });
    return showOrder(call, orderId);
  },

  // What is left of its entries is released in the background, since a provider may be away.
  async delete({ orderId }, call) {
    const remove = (): Promise<Pending> =>
      changeForGood(call, async (db) => {
        await db
          .updateTable('cdn_entries')
          .set({ domain_id: null, due_at: null })
          .where('order_id', '=', orderId)
          .execute();
        await db.deleteFrom('cdn_orders').where('id', '=', orderId).execute();
        return [...new Set(call.target.entries.map(({ site_id }) => site_id))];
      });
    // With every entry's lease, so that no check that is under way writes to it afterwards.
    call.meta.pending = await call.target.entries.reduce(
      (work, { id }) =>
        () =>
          withLease(call, entryLease(id), work),
      remove,
    )();
  },

  edgeLog(input, { db }) {
    const texts = ['path', 'request', 'error'].map((column) => sql`lower(${sql.ref(column)})`);
    const query = db
      .selectFrom('edge_calls')
      .selectAll()
      .where(contains(input.q, ...texts))
      .orderBy('id', 'desc');
    return pageOf(query, input, (rows) =>
      rows.map((row) => ({ ...row, httpStatus: row.http_status, createdAt: row.created_at })),
    );
  },
};
