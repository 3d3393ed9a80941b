import { sql } from 'kysely';
import { invalid, notFound } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { plansApi, type EditedPlan } from '../../core/api/plans.ts';
import { nameKey } from '../../core/rules/text.ts';
import { inBooks } from '../billing/books.ts';
import { refuseUnknownCurrency, refuseUnpayable } from '../billing/prices.ts';
import { pageIn } from '../db/lists.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { allPlans, type CataloguePlan } from './plans.ts';

type Given = ParsedInputOf<typeof plansApi.update>;

async function presentAll(services: Services): Promise<EditedPlan[]> {
  const counts = await services.db
    .selectFrom('bolts')
    .select(['plan', sql`count(*)`.as('count')])
    .where('deleted_at', 'is', null)
    .groupBy('plan')
    .execute();
  return (await allPlans(services)).map((plan, index) => ({
    ...plan,
    id: index + 1,
    key: plan.id,
    boltCount: Number(counts.find((row) => row.plan === plan.id)?.count ?? 0),
  }));
}

function save(
  call: Call,
  { key, ...given }: Given,
  baseOf: (plans: CataloguePlan[]) => CataloguePlan,
): Promise<EditedPlan> {
  for (const [currency, cents] of Object.entries(given.prices ?? {})) {
    refuseUnknownCurrency(call.settings, 'prices', currency);
    refuseUnpayable('prices', cents, currency);
  }
  return inBooks(call, async (books) => {
    const plans = await allPlans(books);
    const edited = { ...baseOf(plans), ...(JSON.parse(JSON.stringify(given)) as object), id: key };
    if (edited.retired && plans.every(({ id, retired }) => retired || id === key))
      throw invalid({ retired: 'It is the last plan that can be chosen.' });
    const plan = JSON.stringify(edited);
    await books.db
      .insertInto('plans')
      .values({ name: key, plan, created_at: timestamp(books) })
      .onConflict((known) => known.column('name').doUpdateSet({ plan }))
      .execute();
    return (await presentAll(books)).find((row) => row.key === key) as EditedPlan;
  });
}

export const planHandlers: Handlers<typeof plansApi> = {
  list: async (input, call) =>
    pageIn(
      (await presentAll(call)).filter(({ key, name }) =>
        nameKey(`${key} ${name}`).includes(input.q ?? ''),
      ),
      input,
    ),

  create: (input, call) =>
    save(call, input, ([first, ...others]) => {
      if (!first || [first, ...others].some(({ id }) => id === input.key))
        throw invalid({ key: 'A plan has this id already.' });
      return { ...first, prices: {}, trialDays: 0, retired: false };
    }),

  update: (input, call) =>
    save(call, input, (plans) => {
      const plan = plans.find(({ id }) => id === input.key);
      if (!plan) throw notFound('Plan');
      return plan;
    }),
};
