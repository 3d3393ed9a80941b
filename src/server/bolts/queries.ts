import { beingDeleted, conflict, notFound } from '../../core/api/errors.ts';
import { addToLimit } from '../../core/rules/plans.ts';
import { currentTerm } from '../../core/rules/terms.ts';
import { UNLIMITED } from '../../core/rules/units.ts';
import type { Place } from '../access/scope.ts';
import { planOf } from '../catalogue/plans.ts';
import type { Db } from '../db/schema.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { lockTypeOf } from '../lockdowns/locked.ts';
import type { Services } from '../services.ts';

export const BOLT_PLACE = { customer: 'bolts.customer_id', bolt: 'bolts.id' };

export function selectBolts(db: Db) {
  return db
    .selectFrom('bolts')
    .innerJoin('customers', 'customers.id', 'bolts.customer_id')
    .innerJoin('servers', 'servers.id', 'bolts.server_id')
    .selectAll('bolts')
    .select([
      'customers.name as customer_name',
      'customers.is_provider',
      'servers.hostname as server_name',
      'servers.status as server_status',
      'servers.was_ready',
      'servers.remedy',
      'servers.location',
      'servers.dedicated',
      lockTypeOf('bolts.customer_id').as('lock_type'),
    ])
    .select(({ selectFrom, fn }) =>
      selectFrom('sites')
        .select(fn.countAll().as('count'))
        .whereRef('sites.bolt_id', '=', 'bolts.id')
        .where('sites.deleted_at', 'is', null)
        .as('site_count'),
    )
    .select(({ selectFrom }) =>
      selectFrom(['jobs', 'servers as target'])
        .select('target.hostname')
        .whereRef('jobs.id', '=', 'bolts.move_job_id')
        .whereRef('target.id', '=', 'bolts.moving_to')
        .where('jobs.status', 'in', UNFINISHED)
        .as('target_name'),
    );
}

export type BoltRecord = Awaited<ReturnType<ReturnType<typeof selectBolts>['execute']>>[number];

export function findBolt(db: Db, id: number): Promise<BoltRecord | undefined> {
  return selectBolts(db).where('bolts.id', '=', id).executeTakeFirst();
}

export async function getBolt(db: Db, id: number): Promise<BoltRecord> {
  const bolt = await findBolt(db, id);
  if (!bolt) throw notFound('Bolt');
  return bolt;
}

export async function refuseIfArchived(db: Db, id: number): Promise<void> {
  const bolt = await db
    .selectFrom('bolts')
    .select(['deleted_at', 'erase_at'])
    .where('id', '=', id)
    .executeTakeFirst();
  if (bolt?.deleted_at)
    throw conflict(
      bolt.erase_at ? 'The Bolt is in the archive. Restore it first.' : beingDeleted('Bolt'),
    );
}

/** A trial is a term of its own. */
export function termOf({ clock }: Services, bolt: BoltRecord): { start: Date; end: Date } {
  const [anchor, now] = [new Date(bolt.term_anchor), new Date(clock.now())];
  return bolt.trial_ends_at
    ? { start: anchor, end: new Date(bolt.trial_ends_at) }
    : currentTerm(anchor, bolt.period, now);
}

export function boltPlace(bolt: BoltRecord): Place {
  return { customerId: bolt.customer_id, boltId: bolt.id };
}

/** Held while deciding to add to a Bolt or take from it, so that the decision still holds. */
export function contentsLease(boltId: number): string {
  return `contents of bolt ${boltId}`;
}

export function siteLimit(bolt: BoltRecord): number {
  return bolt.is_provider ? UNLIMITED : addToLimit(planOf(bolt).sites, bolt.allocated_sites);
}

export function hasRoomForSite(bolt: BoltRecord): boolean {
  const limit = siteLimit(bolt);
  return limit === UNLIMITED || Number(bolt.site_count) < limit;
}
