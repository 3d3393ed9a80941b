import { boltsApi } from '../../core/api/bolts.ts';
import { invalid } from '../../core/api/errors.ts';
import type { ResultOf } from '../../core/api/operation.ts';
import { FREE_PLAN, freeLimitText } from '../../core/rules/plan-texts.ts';
import { UNLIMITED } from '../../core/rules/units.ts';
import type { Services } from '../services.ts';
import type { Deal } from '../subscriptions/state.ts';

/** Held while a Bolt comes to a customer, so that a count of its Bolts still holds. */
export function ownershipLease(customerId: number): string {
  return `Bolts of customer ${customerId}`;
}

/** The plan that a Bolt is to be on. A downgrade takes its place among the free Bolts when it is scheduled. */
function comingPlan({ plan, scheduled }: { plan: string; scheduled: string | null }): string {
  return (JSON.parse(scheduled ?? '{}') as Partial<Deal>).plan?.id ?? plan;
}

export async function freeBoltsOf(
  { db, settings }: Services,
  customerId: number,
): Promise<ResultOf<typeof boltsApi.checkTrials>> {
  const customer = await db
    .selectFrom('customers')
    .select('is_provider')
    .where('id', '=', customerId)
    .executeTakeFirst();
  const bolts = await db
    .selectFrom('bolts')
    .leftJoin('subscriptions', 'subscriptions.bolt_id', 'bolts.id')
    .select(['plan', 'scheduled'])
    .where('customer_id', '=', customerId)
    .where('deleted_at', 'is', null)
    .execute();
  const [limit, used] = [
    customer?.is_provider ? UNLIMITED : settings.freeBolts,
    bolts.filter((bolt) => [bolt.plan, comingPlan(bolt)].includes(FREE_PLAN)).length,
  ];
  return { limit, used, limit_reached: limit !== UNLIMITED && used >= limit };
}

export async function refuseBeyondFreeLimit(
  services: Services,
  customerId: number,
  plan: string,
): Promise<void> {
  if (plan !== FREE_PLAN) return;
  const { limit, limit_reached } = await freeBoltsOf(services, customerId);
  if (limit_reached) throw invalid({ plan: freeLimitText(limit) });
}
