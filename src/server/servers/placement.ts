import { invalid } from '../../core/api/errors.ts';
import { countOf } from '../../core/rules/text.ts';
import type { Ordering } from '../bolts/create.ts';
import type { BoltRecord } from '../bolts/queries.ts';
import { chooseOffer } from '../catalogue/offers.ts';
import type { Db } from '../db/schema.ts';
import { arrivals } from '../relocation/queries.ts';
import type { Services } from '../services.ts';
import type { ServerSettings } from '../settings.ts';
import {
  allServers,
  hostingServers,
  isLowOnDisk,
  namedServer,
  NO_SUCH_SERVER,
  reportOf,
  type ServerRecord,
} from './queries.ts';

interface Candidate {
  readonly server: ServerRecord;
  readonly bolts: number;
}

/** For `serially`, so that a new Bolt and a move cannot both take a server's last place. */
export const PLACEMENT = 'placement';

/** Archived Bolts count too, since they are still on its disk, and so do those that are moving in. */
async function boltCounts(db: Db, askingId?: number): Promise<Map<number | null, number>> {
  const rows = await db
    .selectFrom('bolts')
    .select(({ fn }) => ['server_id' as const, fn.countAll().as('count')])
    .groupBy('server_id')
    .execute();
  const counts = new Map<number | null, number>(
    rows.map(({ server_id, count }) => [server_id, Number(count)]),
  );
  for (const { moving_to } of await arrivals(db, askingId).execute())
    counts.set(moving_to, (counts.get(moving_to) ?? 0) + 1);
  return counts;
}

function isFull({ server, bolts }: Candidate): boolean {
  return server.max_bolts !== null && bolts >= server.max_bolts;
}

/** Lower is better, and an earlier figure outweighs all later ones. */
function ranking(settings: ServerSettings, { server, bolts }: Candidate): number[] {
  return [
    1 - server.is_public,
    Number(server.status !== 'online'),
    Number(isLowOnDisk(settings, server)),
    server.is_legacy,
    bolts / (reportOf(server)?.facts.memory || 1),
  ];
}

function bestFirst(settings: ServerSettings, candidates: readonly Candidate[]): ServerRecord[] {
  return candidates
    .map((candidate) => ({ ...candidate, rank: ranking(settings, candidate) }))
    .sort((a, b) => a.rank.map((figure, at) => figure - (b.rank[at] ?? 0)).find(Boolean) ?? 0)
    .map(({ server }) => server);
}

/** The server that a new Bolt in each location would get. Staff can use one that is not public. */
export async function placesFor(
  { db, settings }: Services,
  asStaff: boolean,
): Promise<{ id: string; name: string; server?: ServerRecord }[]> {
  const [servers, counts] = [await allServers(db), await boltCounts(db)];
  const open = hostingServers(servers)
    .filter(
      ({ hidden, dedicated, is_public, revoked_at }) =>
        !hidden && !dedicated && !revoked_at && (is_public || asStaff),
    )
    .map((server) => ({ server, bolts: counts.get(server.id) ?? 0 }))
    .filter((candidate) => !isFull(candidate));
  const best = bestFirst(settings, open);
  return settings.locations.map((place) => ({
    ...place,
    server: best.find(({ location }) => location === place.id),
  }));
}

export async function sharedServerFor(call: Ordering, location?: string): Promise<ServerRecord> {
  const offers = (await placesFor(call, call.caller.staffPowers)).flatMap(({ server, ...place }) =>
    server ? { ...place, server } : [],
  );
  if (offers.length === 0) throw invalid({ location: 'No shared server takes new Bolts now.' });
  return chooseOffer(offers, 'location', location).server;
}

export async function customersOn(db: Db, serverId: number): Promise<number[]> {
  const bolts = db.selectFrom('bolts').select('customer_id').distinct();
  return (await bolts.where('server_id', '=', serverId).execute()).map((row) => row.customer_id);
}

export function serverForMove(
  db: Db,
  bolt: Pick<BoltRecord, 'id' | 'customer_id'>,
  toId: number,
): Promise<ServerRecord> {
  return chosenServer({ db, caller: { staffPowers: true } }, toId, bolt.customer_id, bolt.id);
}

/** Staff may name any server that has room, and a customer a dedicated one that the customer has already. */
export async function chosenServer(
  call: { readonly db: Db; readonly caller: { readonly staffPowers: boolean } },
  serverId: number,
  customerId: number,
  movingBoltId?: number,
): Promise<ServerRecord> {
  const server = await namedServer(call.db, serverId);
  const tenants = server.dedicated ? await customersOn(call.db, serverId) : [];
  if (!call.caller.staffPowers && (server.hidden || !tenants.includes(customerId)))
    throw invalid(NO_SUCH_SERVER);
  const strangers = arrivals(call.db)
    .where('bolts.moving_to', '=', serverId)
    .where('bolts.customer_id', '!=', customerId);
  const isPromised = server.dedicated && (await strangers.executeTakeFirst());
  if (isPromised || tenants.some((id) => id !== customerId))
    throw invalid({ serverId: 'This server is dedicated to another customer.' });
  if (isFull({ server, bolts: (await boltCounts(call.db, movingBoltId)).get(serverId) ?? 0 }))
    throw invalid({
      serverId: `This server is full: it takes ${countOf(server.max_bolts ?? 0, 'Bolt')}.`,
    });
  return server;
}
