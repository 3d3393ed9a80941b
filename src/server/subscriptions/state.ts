import { STORAGE_BLOCK_GB } from '../../core/api/subscriptions.ts';
import type { PlanTerms } from '../../core/rules/plans.ts';
import type { Period } from '../../core/rules/terms.ts';
import type { Books } from '../billing/books.ts';
import { getPayer, updatePayer, type Payer } from '../billing/payer.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import { getBolt, type BoltRecord } from '../bolts/queries.ts';
import { planOf, termsText } from '../catalogue/plans.ts';
import type { Db } from '../db/schema.ts';
import { markStale, type Ref } from '../desired/records.ts';
import { memoryAllowed } from '../php/settings.ts';
import type { Services } from '../services.ts';
import { selectSites } from '../sites/queries.ts';

/** What a Bolt is on, or is to be on. Prices are in cents a month. */
export interface Deal {
  readonly plan: PlanTerms;
  readonly price: number;
  readonly period: Period;
  /** In MB. */
  readonly storage: number;
  readonly storagePrice: number;
}

/** What has been billed for an item in the present term, and so can be given back. */
export interface Charged {
  readonly amount: number;
  /** Less what staff have voided or credited. Worked out anew for each change. */
  readonly returnable?: number;
  readonly taxRate: number;
  readonly from: string;
  readonly to: string;
  /** Absent until it is booked, and 0 if unused time paid for all of it. */
  readonly invoiceId?: number;
}

export interface Item {
  readonly key: 'plan' | 'storage';
  readonly name: string;
  readonly price: number;
  readonly charged?: Charged;
}

export interface SubscriptionState {
  readonly bolt: BoltRecord;
  readonly payer: Payer;
  readonly currency: string;
  readonly deal: Deal;
  readonly items: readonly Item[];
  readonly anchor: string;
  readonly trialEndsAt: string | null;
  readonly renewsAt: string | null;
  readonly scheduled: Partial<Deal> | null;
  readonly contract: string | null;
}

export function storageBlocks(megabytes: number): number {
  return megabytes / 1024 / STORAGE_BLOCK_GB;
}

export function itemName(plan: PlanTerms, period: Period): string {
  return `${plan.name} plan${period === 'year' ? ', annual' : ''}`;
}

export function itemsOf({ plan, price, period, storage, storagePrice }: Deal): Item[] {
  const extra = {
    key: 'storage',
    name: `${storage / 1024} GB of extra storage`,
    price: storagePrice,
  } as const;
  return [{ key: 'plan', name: itemName(plan, period), price }, ...(storage > 0 ? [extra] : [])];
}

export function dealName(deal: Deal): string {
  return itemsOf(deal)
    .map(({ name }) => name)
    .join(', with ');
}

export async function loadState(services: Services, boltId: number): Promise<SubscriptionState> {
  const bolt = await getBolt(services.db, boltId);
  const row = await services.db
    .selectFrom('subscriptions')
    .selectAll()
    .where('bolt_id', '=', boltId)
    .executeTakeFirstOrThrow();
  const items = JSON.parse(row.items) as Item[];
  const priceOf = (key: Item['key']): number => items.find((item) => item.key === key)?.price ?? 0;
  return {
    bolt,
    items,
    payer: await getPayer(services, bolt.customer_id),
    currency: row.currency,
    deal: {
      plan: planOf(bolt),
      price: priceOf('plan'),
      period: bolt.period,
      storage: bolt.extra_storage,
      storagePrice: priceOf('storage'),
    },
    anchor: bolt.term_anchor,
    trialEndsAt: bolt.trial_ends_at,
    renewsAt: row.renews_at,
    scheduled: JSON.parse(row.scheduled ?? 'null') as Partial<Deal> | null,
    contract: row.contract,
  };
}

export function specsOfBolt(boltId: number, siteIds: readonly number[]): Ref[] {
  return [{ kind: 'bolt', id: boltId }, ...siteIds.map((id) => ({ kind: 'site', id }) as const)];
}

/** A site that had all of the old plan's memory gets all of the new one's, and none keeps more than that. */
async function followPlan(db: Db, boltId: number, old: PlanTerms): Promise<void> {
  const sites = await selectSites(db).where('sites.bolt_id', '=', boltId).execute();
  for (const site of sites) {
    const allowed = memoryAllowed(site);
    const before = allowed - planOf(site).phpMemoryLimit + old.phpMemoryLimit;
    // More than the old plan had is staff's choice.
    if (site.php_memory_limit > before) continue;
    const php_memory_limit =
      site.php_memory_limit === before ? allowed : Math.min(site.php_memory_limit, allowed);
    await db.updateTable('sites').set({ php_memory_limit }).where('id', '=', site.id).execute();
  }
}

export async function saveState({ db }: Books, state: SubscriptionState): Promise<void> {
  const { bolt, deal, scheduled } = state;
  const plan_terms = termsText(deal.plan);
  await db
    .updateTable('bolts')
    .set({
      plan: deal.plan.id,
      plan_terms,
      period: deal.period,
      extra_storage: deal.storage,
      term_anchor: state.anchor,
      trial_ends_at: state.trialEndsAt,
      // A cancellation follows the end of the term.
      ...(bolt.delete_at && state.renewsAt && { delete_at: state.renewsAt }),
    })
    .where('id', '=', bolt.id)
    .execute();
  const values = {
    currency: state.currency,
    items: JSON.stringify(state.items),
    renews_at: state.renewsAt,
    scheduled: scheduled && Object.keys(scheduled).length > 0 ? JSON.stringify(scheduled) : null,
    contract: state.contract,
  };
  await db
    .insertInto('subscriptions')
    .values({ ...values, bolt_id: bolt.id, created_at: bolt.created_at })
    .onConflict((known) => known.column('bolt_id').doUpdateSet(values))
    .execute();
  if (state.trialEndsAt) await updatePayer(db, state.payer.id, { had_trial: 1 });
  if (plan_terms === bolt.plan_terms && deal.storage === bolt.extra_storage) return;
  if (bolt.plan_terms) await followPlan(db, bolt.id, planOf(bolt));
  for (const ref of specsOfBolt(bolt.id, await siteIdsOf(db, bolt.id))) await markStale(db, ref);
}
