import { SERVER_HOLDS_BOLTS } from '../../core/actions/servers.ts';
import { conflict, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { serversApi } from '../../core/api/servers.ts';
import { UNLIMITED } from '../../core/rules/units.ts';
import { holdBooks, inBooks } from '../billing/books.ts';
import { handOverBackups } from '../backups/places.ts';
import { chooseOffer } from '../catalogue/offers.ts';
import type { Flag } from '../db/columns.ts';
import { withLease } from '../db/leases.ts';
import { asFlag } from '../db/schema.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Call } from '../http/handler.ts';
import { forgetDepartures } from '../forwards/attend.ts';
import { refuseIfNeededByMove } from '../relocation/guards.ts';
import type { Services } from '../services.ts';
import { LOCAL_SERVER } from './local.ts';
import { NOT_JOINED } from './connection.ts';
import { customersOn } from './placement.ts';
import { allServers, getServer, insertServer, type ServerRecord } from './queries.ts';

type Given = ParsedInputOf<typeof serversApi.update>;

function flagOf(value: boolean | undefined): Flag | undefined {
  return value === undefined ? undefined : asFlag(value);
}

async function columnsOf(
  { db, settings }: Services,
  { serverId = 0, hostname, location, ...given }: Partial<Given>,
): Promise<Partial<ServerRecord>> {
  if ((await allServers(db)).some((other) => other.hostname === hostname && other.id !== serverId))
    throw invalid({ hostname: 'Another server has this host name.' });
  return {
    hostname,
    location: location && chooseOffer(settings.locations, 'location', location).id,
    data_center: given.dataCenter,
    max_bolts: given.maxBolts === UNLIMITED ? null : given.maxBolts,
    is_public: flagOf(given.isPublic),
    is_legacy: flagOf(given.isLegacy),
    dedicated: flagOf(given.dedicated),
    hidden: flagOf(given.hidden),
    scans_malware: flagOf(given.scansMalware),
  };
}

export function createServer(
  call: Call<'staff'>,
  input: ParsedInputOf<typeof serversApi.create>,
): Promise<number> {
  return withLease(call, `server named ${input.hostname}`, async () => {
    const { location = call.settings.location, ...columns } = await columnsOf(call, input);
    return insertServer(call, {
      ...columns,
      hostname: input.hostname,
      location,
      status: 'waiting',
      remedy: NOT_JOINED,
    });
  });
}

export async function updateServer(call: Call<'staff'>, input: Given): Promise<void> {
  const { id, location, is_legacy, agent_address } = await getServer(call.db, input.serverId);
  const columns = await columnsOf(call, input);
  if (id === LOCAL_SERVER && !agent_address && (columns.location ?? location) !== location)
    throw invalid({ location: "This machine's location is the operator's setting `location`." });
  call.meta.pending = await changeForGood(call, async (db) => {
    // Bolts are placed under that lock.
    await holdBooks(call, db);
    const { length } = input.dedicated ? await customersOn(db, id) : [];
    if (length > 1) throw invalid({ dedicated: `The server holds Bolts of ${length} customers.` });
    await db
      .updateTable('servers')
      .set({ id, ...columns })
      .where('id', '=', id)
      .execute();
    if ((columns.is_legacy ?? is_legacy) === is_legacy) return [];
    const sites = db.selectFrom('desired_states').select('record_id').where('kind', '=', 'site');
    return (await sites.where('server_id', '=', id).execute()).map(({ record_id }) => record_id);
  });
}

export async function deleteServer(
  services: Services,
  id: number,
  forgetBackups: boolean,
): Promise<void> {
  const server = await getServer(services.db, id);
  if (id === LOCAL_SERVER)
    throw conflict('This is the machine that the panel runs on. Hide it instead.');
  await inBooks(services, async ({ db: trx }) => {
    if ((await customersOn(trx, id)).length > 0) throw conflict(SERVER_HOLDS_BOLTS);
    await refuseIfNeededByMove(trx, id);
    await handOverBackups(trx, server, forgetBackups);
    await forgetDepartures(trx, id);
    for (const table of ['jobs', 'desired_states'] as const)
      await trx.deleteFrom(table).where('server_id', '=', id).execute();
    await trx.deleteFrom('servers').where('id', '=', id).execute();
  });
}
