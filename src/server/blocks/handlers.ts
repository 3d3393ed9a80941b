import { sql } from 'kysely';
import { blocksApi, type AgentBlock, type IpBlock } from '../../core/api/blocks.ts';
import { conflict, invalid, notFound } from '../../core/api/errors.ts';
import { FIRST_PAGE } from '../../core/api/inputs.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import {
  coversCrowd,
  NEEDS_CONFIRMING,
  rangeIn,
  rangesAround,
} from '../../core/rules/addresses.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { nameKey } from '../../core/rules/text.ts';
import { formatLimit } from '../../core/rules/units.ts';
import { matchesBrowsers } from '../../core/rules/user-agents.ts';
import { contains, countRows, pageOf, sorted } from '../db/lists.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { changeAllForGood } from '../desired/changes.ts';
import { markStale } from '../desired/records.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { allServers, hostingServers, namedServer } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { isInForce } from './spec.ts';

type Kind = RowOf<'edge_blocks'>['kind'];
type Listing = ParsedInputOf<typeof blocksApi.listIps>;
type Terms = Omit<ParsedInputOf<typeof blocksApi.blockIp>, 'ipAddress'>;

/** Each user agent is an expression that every request is tried against. */
const KINDS = {
  ip: { field: 'ipAddress', most: 20_000, isDrastic: coversCrowd },
  agent: { field: 'userAgent', most: 500, isDrastic: matchesBrowsers },
} as const;

async function list(
  services: Services,
  kind: Kind,
  { q, name, blockId, ...input }: Listing,
): Promise<Page<IpBlock & AgentBlock>> {
  const around = kind === 'ip' && q ? rangesAround(q) : [];
  let query = services.db
    .selectFrom('edge_blocks')
    .leftJoin('servers', 'servers.id', 'edge_blocks.server_id')
    .selectAll('edge_blocks')
    .select('servers.hostname')
    .where('kind', '=', kind)
    .where(isInForce(services))
    .where(({ eb, or }) =>
      or([
        contains(q, 'value_key', 'created_by', sql`lower(reason)`),
        eb('value_key', 'in', ['', ...around]),
      ]),
    );
  if (blockId) query = query.where('edge_blocks.id', '=', blockId);
  if (name !== undefined)
    query = query.where('value_key', '=', (kind === 'ip' && rangeIn(name)) || nameKey(name));
  return pageOf(sorted(query, input, { title: 'value_key', id: 'edge_blocks.id' }), input, (rows) =>
    rows.map((row) => ({
      ...row,
      ipAddress: row.value,
      userAgent: row.value,
      by: row.created_by,
      serverId: row.server_id,
      serverName: row.hostname,
      expiresAt: row.expires_at,
      createdAt: row.created_at,
    })),
  );
}

/** A server that has never been ready gets its blocks when it is, and keeps no reply waiting. */
async function changeBlocks(call: Call, write: (db: Db) => Promise<number | null>): Promise<void> {
  call.meta.pending = await changeAllForGood(call, async (db) => {
    const serverId = await write(db);
    const servers = await allServers(db);
    const touched = servers.filter(({ id }) => id === (serverId ?? id));
    const refs = touched.map(({ id }) => ({ kind: 'machine', id }) as const);
    const hosting = new Set(hostingServers(servers).map(({ id }) => id));
    const awaited = refs.filter(({ id }) => hosting.has(id));
    for (const ref of refs) if (!awaited.includes(ref)) await markStale(db, ref);
    return awaited;
  });
}

async function insert(
  call: Call<'staff'>,
  kind: Kind,
  value: string,
  terms: Terms,
): Promise<number> {
  const { db } = call;
  const { field, most } = KINDS[kind];
  const others = db.selectFrom('edge_blocks').where('kind', '=', kind).where(isInForce(call));
  const same = others
    .select('id')
    .where('value_key', '=', nameKey(value))
    .where('server_id', terms.serverId ? '=' : 'is', terms.serverId ?? null);
  if (await same.executeTakeFirst()) throw invalid({ [field]: `${value} is blocked already.` });
  if ((await countRows(others)) >= most)
    throw conflict(`There can be ${formatLimit(most)} such blocks. Delete some first.`);
  const { id } = await db
    .insertInto('edge_blocks')
    .values({
      kind,
      value,
      value_key: nameKey(value),
      reason: terms.reason,
      server_id: terms.serverId,
      expires_at: terms.expiration ? timestamp(call, terms.expiration * SECOND) : null,
      created_by: call.caller.actor.email,
      created_at: timestamp(call),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

async function block(
  call: Call<'staff'>,
  kind: Kind,
  value: string,
  terms: Terms,
): Promise<IpBlock & AgentBlock> {
  const { field, isDrastic } = KINDS[kind];
  if (isDrastic(value) && !terms.confirmed) throw invalid({ [field]: NEEDS_CONFIRMING });
  if (terms.serverId) await namedServer(call.db, terms.serverId);
  let made: Page<IpBlock & AgentBlock> | undefined;
  await changeBlocks(call, async (db) => {
    const blockId = await insert({ ...call, db }, kind, value, terms);
    made = await list({ ...call, db }, kind, { ...FIRST_PAGE, blockId });
    return terms.serverId ?? null;
  });
  if (!made?.rows[0]) throw notFound('Block');
  return made.rows[0];
}

function unblock(call: Call, kind: Kind, blockId: number): Promise<void> {
  return changeBlocks(call, async (db) => {
    const gone = await db
      .deleteFrom('edge_blocks')
      .where('id', '=', blockId)
      .where('kind', '=', kind)
      .returning('server_id')
      .executeTakeFirst();
    if (!gone) throw notFound('Block');
    return gone.server_id;
  });
}

export const blockHandlers: Handlers<typeof blocksApi> = {
  listIps: (input, call) => list(call, 'ip', input),
  listAgents: (input, call) => list(call, 'agent', input),
  blockIp: (input, call) => block(call, 'ip', input.ipAddress, input),
  blockAgent: (input, call) => block(call, 'agent', input.userAgent, input),
  unblockIp: ({ blockId }, call) => unblock(call, 'ip', blockId),
  unblockAgent: ({ blockId }, call) => unblock(call, 'agent', blockId),
};
