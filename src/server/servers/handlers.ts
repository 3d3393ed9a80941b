import { sql, type Expression, type SqlBool } from 'kysely';
import { conflict, notFound } from '../../core/api/errors.ts';
import { FIRST_PAGE, type SortedListInput } from '../../core/api/inputs.ts';
import type { Page } from '../../core/api/output.ts';
import { type Invitation, type Server, serversApi } from '../../core/api/servers.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { UNLIMITED } from '../../core/rules/units.ts';
import { recoverServer } from '../backups/lost-machine.ts';
import { BACKUP_COUNT, LOST_SITES } from '../backups/queries.ts';
import { locationName } from '../catalogue/offers.ts';
import { contains, pageOf, sorted } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { internalDomain } from '../sites/queries.ts';
import { agentFor } from './agent-client.ts';
import { LOCAL_SERVER } from './local.ts';
import { issueJoinToken, joinServer, revokeServer } from './joining.ts';
import { refreshFacts } from './monitor.ts';
import { sharedServerFor } from './placement.ts';
import { getServer, reportOf, type ServerRecord, subdomainOf, versionMismatch } from './queries.ts';
import { createServer, deleteServer, updateServer } from './settings.ts';

type Listed = ServerRecord &
  Readonly<Record<'bolt_count' | 'lost_sites' | 'backup_count', unknown>>;

const BOLT_COUNT = sql`(select count(*) from bolts where bolts.server_id = servers.id)`;

const TABS = {
  shared: sql<SqlBool>`hidden = 0 and dedicated = 0`,
  dedicated: sql<SqlBool>`hidden = 0 and dedicated = 1`,
  empty: sql<SqlBool>`hidden = 0 and ${BOLT_COUNT} = 0`,
  hidden: sql<SqlBool>`hidden = 1`,
};

function connectionOf({ id, agent_key, revoked_at }: ServerRecord): Server['connection'] {
  if (revoked_at) return 'revoked';
  if (agent_key) return 'tls';
  return id === LOCAL_SERVER ? 'socket' : 'none';
}

function present({ settings }: Services, row: Listed): Server {
  return {
    ...row,
    locationName: locationName(settings, row.location),
    dataCenter: row.data_center ?? '',
    notice: row.remedy ?? versionMismatch(row),
    wildcard: internalDomain(settings, { internal_name: '*', subdomain: subdomainOf(row.id) }),
    agentVersion: row.agent_version,
    connection: connectionOf(row),
    certificateExpiresAt: row.certificate_expires_at,
    quietSince: row.quiet_since,
    maxBolts: row.max_bolts ?? UNLIMITED,
    phpVersion: row.php_version,
    isPublic: row.is_public === 1,
    isLegacy: row.is_legacy === 1,
    scansMalware: row.scans_malware === 1,
    dedicated: row.dedicated === 1,
    hidden: row.hidden === 1,
    boltCount: Number(row.bolt_count),
    lostSites: Number(row.lost_sites),
    backupCount: Number(row.backup_count),
    backupPlace: row.backup_place === null ? 'folder' : 'remote',
    facts: reportOf(row)?.facts ?? null,
    factsAt: row.facts_at,
    createdAt: row.created_at,
  };
}

function list(
  services: Services,
  input: SortedListInput,
  ...conditions: (Expression<SqlBool> | false | undefined)[]
): Promise<Page<Server>> {
  const query = services.db
    .selectFrom('servers')
    .selectAll()
    .select(BOLT_COUNT.as('bolt_count'))
    .select([LOST_SITES.as('lost_sites'), BACKUP_COUNT.as('backup_count')])
    .where(contains(input.q, 'hostname', 'location', 'ip', 'ipv6', sql`lower(data_center)`))
    .where(({ and }) => and(conditions.flatMap((condition) => condition || [])));
  return pageOf(sorted(query, input, { title: 'hostname', id: 'id' }), input, (rows) =>
    rows.map((row) => present(services, row)),
  );
}

async function show(services: Services, id: number): Promise<Server> {
  const { status, facts_at } = await getServer(services.db, id);
  // Each refresh is a write, and a screen that is left open asks every other second.
  if (status === 'online' && (facts_at ?? '') < timestamp(services, -5 * SECOND))
    await refreshFacts(services, id);
  const [server] = (await list(services, FIRST_PAGE, sql`id = ${id}`)).rows;
  if (!server) throw notFound('Server');
  return server;
}

async function invited(services: Services, id: number): Promise<Server & Invitation> {
  return { ...(await show(services, id)), ...(await issueJoinToken(services, id)) };
}

export const serverHandlers: Handlers<typeof serversApi> = {
  list: ({ tab, name, ...input }, call) =>
    list(call, input, tab && TABS[tab], name !== undefined && sql`hostname = ${name}`),

  dedicated: (input, call) =>
    list(
      call,
      { ...FIRST_PAGE, ...input },
      TABS.dedicated,
      !call.caller.staffPowers &&
        sql`id in (select server_id from bolts where customer_id = ${call.caller.actsAs.customer_id})`,
    ),

  show: ({ serverId }, call) => show(call, serverId),

  ofSite(_input, call) {
    if (!call.target.dedicated) throw conflict("This site's Bolt has no dedicated server.");
    return show(call, call.target.server_id);
  },

  checkNextgen: async ({ location }, call) => ({
    isLegacy: (await sharedServerFor(call, location)).is_legacy === 1,
  }),

  log: async ({ serverId, ...query }, call) =>
    agentFor(call, await getServer(call.db, serverId)).call('readDaemonLog', query),

  create: async (input, call) => invited(call, await createServer(call, input)),

  token: ({ serverId }, call) => invited(call, serverId),

  join: (input, call) => joinServer(call, input),

  async revoke({ serverId }, call) {
    await revokeServer(call, serverId);
    return show(call, serverId);
  },

  async update(input, call) {
    await updateServer(call, input);
    return show(call, input.serverId);
  },

  async restart({ serverId, daemon }, call) {
    await agentFor(call, await getServer(call.db, serverId)).call('restartDaemon', { daemon });
    await refreshFacts(call, serverId);
    return show(call, serverId);
  },

  async recover({ serverId }, call) {
    await recoverServer(call, serverId);
    return show(call, serverId);
  },
  delete: ({ serverId, forgetBackups = false }, call) =>
    deleteServer(call, serverId, forgetBackups),
};
