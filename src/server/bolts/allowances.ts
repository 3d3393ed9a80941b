import { withAddons, type AddonKey } from '../../core/rules/addons.ts';
import { formatDate } from '../../core/rules/dates.ts';
import { addToLimit } from '../../core/rules/plans.ts';
import { currentTerm } from '../../core/rules/terms.ts';
import { requestsOf } from '../../core/rules/units.ts';
import { addonsOfBolts } from '../addons/queries.ts';
import { planOf } from '../catalogue/plans.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Services } from '../services.ts';
import { rowsSince, sumOf } from '../statistics/figures.ts';
import { storageUsed } from '../statistics/storage.ts';
import type { BoltRecord } from './queries.ts';

/** What a whole Bolt may use, or does use. */
export interface Amounts {
  readonly sites: number;
  /** In MB. */
  readonly storage: number;
  /** In a month. */
  readonly requests: number;
}

export type Extras = Pick<
  RowOf<'bolts'>,
  'plan_terms' | 'extra_storage' | 'allocated_sites' | 'allocated_storage' | 'allocated_requests'
>;

/** Its plan, with the storage that it has bought, its share of the bucket and its sites' add-ons. */
export function allowancesWith(bolt: Extras, addons: readonly AddonKey[]): Amounts {
  const { sites, storage, dynamicRequests } = planOf(bolt);
  return {
    sites: addToLimit(sites, bolt.allocated_sites),
    storage: addToLimit(
      withAddons(storage, 'storage', addons),
      bolt.extra_storage + bolt.allocated_storage,
    ),
    requests: addToLimit(
      withAddons(requestsOf(dynamicRequests), 'requests', addons),
      bolt.allocated_requests,
    ),
  };
}

export async function allowancesOf(db: Db, bolt: Extras & { id: number }): Promise<Amounts> {
  return allowancesWith(bolt, (await addonsOfBolts(db, [bolt.id]))(bolt.id));
}

/** Allowances are for a month, on an annual plan too. */
export function usageMonth({ clock }: Services, bolt: BoltRecord): { start: Date; end: Date } {
  return currentTerm(new Date(bolt.term_anchor), 'month', new Date(clock.now()));
}

export async function useOf(services: Services, bolt: BoltRecord): Promise<Amounts> {
  const { db } = services;
  const rows = await rowsSince(db, bolt.id, null, formatDate(usageMonth(services, bolt).start));
  return {
    sites: Number(bolt.site_count),
    storage: await storageUsed(db, bolt.id),
    requests: sumOf(rows, 'dynamic'),
  };
}
