import { sql } from 'kysely';
import { cloudApi } from '../../core/api/cloud.ts';
import { MONTH_LENGTH } from '../../core/rules/figures.ts';
import { addonsOfBolts } from '../addons/queries.ts';
import { allowancesWith } from '../bolts/allowances.ts';
import { planOf } from '../catalogue/plans.ts';
import { contains, pageOf, sorted } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';
import { startedJob } from '../jobs/enqueue.ts';
import { timestamp } from '../services.ts';
import { OWNER_EMAIL } from '../users/list.ts';
import { countOverview, countShield } from './counts.ts';
import { lookUp } from './lookup.ts';
import { startRebuild } from './rebuild-job.ts';
import { gatherTop } from './top.ts';

export const cloudHandlers: Handlers<typeof cloudApi> = {
  overview: (_input, call) => countOverview(call),
  shield: (_input, call) => countShield(call),
  lookup: lookUp,
  top: gatherTop,

  rebuild: async (input, call) => startedJob(call, await startRebuild(input, call)),

  accounts(input, { db, settings }) {
    const { q } = input;
    const users = db
      .selectFrom('users')
      .select('customer_id')
      .where(contains(q, 'name_key', 'email'));
    const query = db
      .selectFrom('customers')
      .selectAll()
      .where(({ eb, or }) =>
        or([contains(q, sql`lower(customers.name)`), eb('customers.id', 'in', users)]),
      );
    const ordered = sorted(query, input, { title: sql`lower(customers.name)`, id: 'id' });
    return pageOf(ordered, input, async (rows) => {
      const held = sql`from bolts where bolts.customer_id = customers.id and bolts.deleted_at is null`;
      const sums = await db
        .selectFrom('customers')
        .select(['id', OWNER_EMAIL.as('email'), sql`(select count(*) ${held})`.as('bolts')])
        .select(
          sql`(select count(*) from sites where deleted_at is null and bolt_id in (select id ${held}))`.as(
            'sites',
          ),
        )
        .where('id', 'in', [0, ...rows.map(({ id }) => id)])
        .execute();
      return rows.map((row) => {
        const sum = sums.find(({ id }) => id === row.id);
        return {
          ...row,
          email: sum?.email ?? '',
          accountType: row.is_provider ? 'provider' : (row.account_type ?? 'personal'),
          currency: row.currency ?? settings.currency,
          boltCount: Number(sum?.bolts ?? 0),
          siteCount: Number(sum?.sites ?? 0),
          createdAt: row.created_at,
        };
      });
    });
  },

  dynamicRequests(input, call) {
    const month = input.month ?? timestamp(call).slice(0, MONTH_LENGTH);
    const dynamic = sql<number>`coalesce(bolt_months.dynamic, 0)`;
    const customers = call.db.selectFrom('customers');
    const query = call.db
      .selectFrom('bolts')
      .leftJoin('bolt_months', (join) =>
        join.onRef('bolt_id', '=', 'bolts.id').on('month', '=', month),
      )
      .select(['bolts.id', 'bolts.name', 'customer_id as customerId'])
      .select([
        'plan_terms',
        'extra_storage',
        'allocated_sites',
        'allocated_storage',
        'allocated_requests',
      ])
      .select(dynamic.as('dynamicRequests'))
      .where('deleted_at', 'is', null)
      .where(({ eb, or }) =>
        or([
          contains(input.q, 'name_key', 'internal_name'),
          eb(
            'customer_id',
            'in',
            customers.where(contains(input.q, sql`lower(customers.name)`)).select('customers.id'),
          ),
        ]),
      )
      .orderBy(dynamic, 'desc')
      .orderBy('bolts.id');
    return pageOf(query, input, async (rows) => {
      const owners = await customers
        .select(['id', 'name'])
        .where('id', 'in', [0, ...rows.map(({ customerId }) => customerId)])
        .execute();
      const addons = await addonsOfBolts(
        call.db,
        rows.map(({ id }) => id),
      );
      return rows.map((row) => {
        const allowance = allowancesWith(row, addons(row.id)).requests;
        const customerName = owners.find(({ id }) => id === row.customerId)?.name ?? '';
        return { ...row, month, customerName, planName: planOf(row).name, allowance };
      });
    });
  },
};
