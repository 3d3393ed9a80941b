import { sql } from 'kysely';
import { conflict, invalid, notFound } from '../../core/api/errors.ts';
import {
  protectionsApi,
  type ExemptPath,
  type ProtectionModule,
  type SiteIpBlock,
} from '../../core/api/protections.ts';
import { coversCrowd, NEEDS_CONFIRMING, rangesAround } from '../../core/rules/addresses.ts';
import { MOST_EXEMPT_PATHS, MOST_IP_BLOCKS } from '../../core/rules/block-lists.ts';
import { MODULE_KEYS, MODULES } from '../../core/rules/modules.ts';
import { nameKey } from '../../core/rules/text.ts';
import { formatLimit } from '../../core/rules/units.ts';
import { contains, countRows, pageIn, pageOf } from '../db/lists.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { requireAddon } from '../security/addons.ts';
import { timestamp } from '../services.ts';
import { changeProtection, partOfSite } from './change.ts';
import { listCountries, setCountries } from './countries.ts';
import { lookUpAddress } from './lookup.ts';
import { modulesOn } from './spec.ts';

type ListTable = 'site_ip_blocks' | 'exempt_paths';

function presentBlock(call: Call<'site'>, row: RowOf<'site_ip_blocks'>): SiteIpBlock {
  return {
    ...partOfSite(call),
    id: row.id,
    ipAddress: row.ip_range,
    reason: row.reason,
    by: row.created_by,
    createdAt: row.created_at,
  };
}

function presentPath(
  call: Call<'site'>,
  { id, path, created_at }: RowOf<'exempt_paths'>,
): ExemptPath {
  return { ...partOfSite(call), id, path, createdAt: created_at };
}

async function refuseIfFull(
  db: Db,
  table: ListTable,
  siteId: number,
  most: number,
  noun: string,
): Promise<void> {
  if ((await countRows(db.selectFrom(table).where('site_id', '=', siteId))) >= most)
    throw conflict(`A site can have ${formatLimit(most)} ${noun}. Delete some first.`);
}

function remove(call: Call<'site'>, table: ListTable, id: number, noun: string): Promise<void> {
  return changeProtection(call, async (db) => {
    const gone = db.deleteFrom(table).where('id', '=', id).where('site_id', '=', call.target.id);
    if (!(await gone.returning('id').executeTakeFirst())) throw notFound(noun);
  });
}

async function listModules(call: Call<'site'>): Promise<ProtectionModule[]> {
  const on = await modulesOn(call.db, call.target.id);
  return MODULE_KEYS.map((module, index) => ({
    ...partOfSite(call),
    ...MODULES[module],
    id: index + 1,
    module,
    enabled: on.includes(module),
  }));
}

export const protectionHandlers: Handlers<typeof protectionsApi> = {
  listIps({ q, ...input }, call) {
    const query = call.db
      .selectFrom('site_ip_blocks')
      .selectAll()
      .where('site_id', '=', input.siteId)
      .where(({ eb, or }) =>
        or([
          contains(q, 'ip_range', sql`lower(reason)`),
          eb('ip_range', 'in', ['', ...rangesAround(q ?? '')]),
        ]),
      );
    return pageOf(query.orderBy('id', 'desc'), input, (rows) =>
      rows.map((row) => presentBlock(call, row)),
    );
  },

  blockIp({ siteId: site_id, ipAddress: ip_range, reason, confirmed }, call) {
    if (coversCrowd(ip_range) && !confirmed) throw invalid({ ipAddress: NEEDS_CONFIRMING });
    const created_by = call.caller.kind === 'person' ? call.caller.actor.email : '';
    return changeProtection(call, async (db) => {
      await refuseIfFull(db, 'site_ip_blocks', site_id, MOST_IP_BLOCKS, 'IP blocks');
      const insert = db
        .insertInto('site_ip_blocks')
        .values({ site_id, ip_range, reason, created_by, created_at: timestamp(call) });
      const taken = { ipAddress: `${ip_range} is blocked already.` };
      return presentBlock(
        call,
        await unlessTaken(insert.returningAll().executeTakeFirstOrThrow(), taken),
      );
    });
  },

  unblockIp: ({ blockId }, call) => remove(call, 'site_ip_blocks', blockId, 'Block'),

  listCountries: async (input, call) =>
    pageIn(
      (await listCountries(call)).filter(({ domain }) => domain.includes(input.q ?? '')),
      input,
    ),

  setCountries: ({ domainId, mode, countries }, call) =>
    setCountries(call, domainId, mode, countries),

  listPaths(input, call) {
    const query = call.db
      .selectFrom('exempt_paths')
      .selectAll()
      .where('site_id', '=', input.siteId)
      .where(contains(input.q, sql`lower(path)`));
    return pageOf(query.orderBy('id'), input, (rows) => rows.map((row) => presentPath(call, row)));
  },

  exemptPath: ({ siteId: site_id, path }, call) =>
    changeProtection(call, async (db) => {
      await refuseIfFull(db, 'exempt_paths', site_id, MOST_EXEMPT_PATHS, 'exempt paths');
      const insert = db
        .insertInto('exempt_paths')
        .values({ site_id, path, created_at: timestamp(call) });
      return presentPath(
        call,
        await unlessTaken(insert.returningAll().executeTakeFirstOrThrow(), {
          path: `${path} is exempt already.`,
        }),
      );
    }),

  deletePath: ({ exemptionId }, call) => remove(call, 'exempt_paths', exemptionId, 'Path'),

  lookUp: ({ address, path }, call) => lookUpAddress(call, address, path),

  listModules: async (input, call) =>
    pageIn(
      (await listModules(call)).filter(({ module, name }) =>
        nameKey(`${module} ${name}`).includes(input.q ?? ''),
      ),
      input,
    ),

  async setModule({ siteId: site_id, module, enabled }, call) {
    await changeProtection(call, async (db) => {
      if (enabled) await requireAddon(db, 'vulnerabilities', site_id);
      await db
        .deleteFrom('site_modules')
        .where(({ and }) => and({ site_id, module }))
        .execute();
      if (enabled)
        await db
          .insertInto('site_modules')
          .values({ site_id, module, created_at: timestamp(call) })
          .execute();
    });
    return (await listModules(call))[MODULE_KEYS.indexOf(module)] as ProtectionModule;
  },
};
