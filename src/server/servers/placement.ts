import { invalid } from '../../core/api/errors.ts';
import type { Ordering } from '../bolts/create.ts';
import { chooseOffer } from '../catalogue/offers.ts';
import type { Db } from '../db/schema.ts';
import type { Services } from '../services.ts';
import { LOCAL_SERVER } from './agent-client.ts';
import { allServers, namedServer, NO_SUCH_SERVER, type ServerRecord } from './queries.ts';

/** The server that a new Bolt in each location would get. Staff can use one that is not public. */
export async function placesFor(
  { db, settings }: Services,
  asStaff: boolean,
): Promise<{ id: string; name: string; server?: ServerRecord }[]> {
  const open = (await allServers(db)).filter(
    ({ id, hidden, dedicated, is_public, was_ready }) =>
      !hidden && !dedicated && (is_public || asStaff) && (was_ready || id === LOCAL_SERVER),
  );
  const best = open.toSorted((a, b) => b.is_public - a.is_public || a.is_legacy - b.is_legacy);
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

/** Staff may name any server, and a customer a dedicated one that the customer has already. */
export async function chosenServer(
  call: Ordering,
  serverId: number,
  customerId: number,
): Promise<ServerRecord> {
  const server = await namedServer(call.db, serverId);
  const tenants = server.dedicated ? await customersOn(call.db, serverId) : [];
  if (!call.caller.staffPowers && (server.hidden || !tenants.includes(customerId)))
    throw invalid(NO_SUCH_SERVER);
  if (tenants.some((id) => id !== customerId))
    throw invalid({ serverId: 'This server is dedicated to another customer.' });
  return server;
}
