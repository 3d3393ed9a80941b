import type { Plan } from '../../core/api/catalogue.ts';
import { planTerms, type PlanTerms } from '../../core/rules/plans.ts';
import type { Payer } from '../billing/payer.ts';
import { planPriceFor } from '../billing/prices.ts';
import type { Services } from '../services.ts';
import { callToAction, chooseOffer } from './offers.ts';

export interface CataloguePlan extends PlanTerms {
  /** Cents a month, by currency. */
  readonly prices: Readonly<Record<string, number>>;
  readonly trialDays: number;
  /** Nobody can choose it any more. */
  readonly retired: boolean;
}

/** The plans of the settings, with those that admins have edited or added. */
export async function allPlans({ db, settings }: Services): Promise<CataloguePlan[]> {
  const plans = new Map<string, CataloguePlan>(
    settings.plans.map(({ price, prices, ...plan }) => [
      plan.id,
      { ...plan, prices: { [settings.currency]: price, ...prices }, retired: false },
    ]),
  );
  for (const { name, plan } of await db.selectFrom('plans').selectAll().orderBy('id').execute())
    plans.set(name, JSON.parse(plan) as CataloguePlan);
  return [...plans.values()];
}

export async function choosePlan(services: Services, wanted?: string): Promise<CataloguePlan> {
  const offered = (await allPlans(services)).filter(({ retired }) => !retired);
  return chooseOffer(offered, 'plan', wanted);
}

export async function offeredPlans(
  services: Services,
  payer: Pick<Payer, 'isBilled' | 'currency' | 'hadTrial'>,
): Promise<Plan[]> {
  const offered = (await allPlans(services)).filter(({ retired }) => !retired);
  return offered.map((plan) => {
    const { cents, currency } = planPriceFor(plan, payer.currency);
    return {
      ...plan,
      currency,
      callToAction: callToAction(plan.id),
      price: payer.isBilled ? cents : null,
      prices: services.settings.billing ? plan.prices : {},
      trialDays: payer.isBilled && !payer.hadTrial && cents > 0 ? plan.trialDays : 0,
    };
  });
}

/** What a Bolt was sold, whatever the catalogue says now. */
export function planOf({ plan_terms }: { plan_terms: string }): PlanTerms {
  return planTerms.parse(JSON.parse(plan_terms));
}

export function termsText(plan: PlanTerms): string {
  return JSON.stringify(planTerms.parse(plan));
}
