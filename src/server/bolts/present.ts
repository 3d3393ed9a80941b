import type { Bolt } from '../../core/api/bolts.ts';
import { hasStaffPowers } from '../access/caller.ts';
import { permissionsAt, visibleTo } from '../access/scope.ts';
import { locationName } from '../catalogue/offers.ts';
import { planOf } from '../catalogue/plans.ts';
import { presentDatabase, recordsOf, selectDatabases } from '../databases/queries.ts';
import type { Call } from '../http/handler.ts';
import { lockNotice } from '../lockdowns/locked.ts';
import { presentSite } from '../sites/present.ts';
import { selectSites, SITE_PLACE } from '../sites/queries.ts';
import {
  boltPlace,
  getBolt,
  hasRoomForSite,
  siteLimit,
  termOf,
  type BoltRecord,
} from './queries.ts';

function statusOf(bolt: BoltRecord): Bolt['status'] {
  if (bolt.deleted_at !== null) return bolt.erase_at === null ? 'deleting' : 'archived';
  if (bolt.lock_type === 'hard') return 'suspended';
  if (bolt.server_status === 'online') return 'online';
  return bolt.was_ready ? 'offline' : 'waiting';
}

function ownAttributes(
  call: Call<'caller'>,
  bolt: BoltRecord,
): Omit<Bolt, 'environments' | 'databases'> {
  const { settings, caller } = call;
  const term = termOf(call, bolt);
  return {
    id: bolt.id,
    name: bolt.name,
    internalName: bolt.internal_name,
    status: statusOf(bolt),
    notice:
      lockNotice(bolt) ?? (bolt.remedy && `The Bolt's server is not available. ${bolt.remedy}`),
    isLocked: bolt.lock_type !== null,
    deleteAt: bolt.delete_at,
    eraseAt: bolt.erase_at,
    plan: bolt.plan,
    planName: planOf(bolt).name,
    siteLimit: siteLimit(bolt),
    limit_reached: !hasRoomForSite(bolt),
    dedicated: bolt.dedicated === 1,
    period: bolt.period,
    termStart: term.start.toISOString(),
    termEnd: term.end.toISOString(),
    customerId: bolt.customer_id,
    customerName: bolt.is_provider ? settings.brandName : bolt.customer_name,
    serverId: bolt.server_id,
    isMoving: bolt.target_name !== null,
    ...(hasStaffPowers(caller) && { serverName: bolt.server_name, movingTo: bolt.target_name }),
    location: bolt.location,
    locationName: locationName(settings, bolt.location),
    createdAt: bolt.created_at,
    permissions: permissionsAt(caller, boltPlace(bolt)),
  };
}

/** Each Bolt with those of its sites and databases that the caller may see. */
export async function presentBolts(call: Call<'caller'>, bolts: BoltRecord[]): Promise<Bolt[]> {
  if (bolts.length === 0) return [];
  const { db, caller } = call;
  const ids = bolts.map(({ id }) => id);
  const sites = await selectSites(db)
    .where('sites.bolt_id', 'in', ids)
    .where(visibleTo(caller, 'site.read', SITE_PLACE))
    .orderBy('sites.id')
    .execute();
  const databaseRows = await selectDatabases(db, caller).where('bolt_id', 'in', ids).execute();
  const databases = (await recordsOf(db, databaseRows)).map((database) =>
    presentDatabase(caller, database),
  );
  return bolts.map((bolt) => ({
    ...ownAttributes(call, bolt),
    environments: sites
      .filter((site) => site.bolt_id === bolt.id)
      .map((site) => presentSite(call, site)),
    databases: databases.filter((database) => database.boltId === bolt.id),
  }));
}

export async function showBolt(call: Call<'caller'>, boltId: number): Promise<Bolt> {
  const [bolt] = await presentBolts(call, [await getBolt(call.db, boltId)]);
  return bolt as Bolt;
}
