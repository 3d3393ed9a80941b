import { sql, type Expression, type SqlBool } from 'kysely';
import { conflict, invalid, notFound } from '../../core/api/errors.ts';
import type { Job } from '../../core/api/jobs.ts';
import { vulnerabilitiesApi, type Vulnerability } from '../../core/api/vulnerabilities.ts';
import { nameKey } from '../../core/rules/text.ts';
import {
  NO_FEED,
  NOTHING_TO_UPDATE,
  SET_UP_FEED,
  whyUnfixable,
} from '../../core/rules/vulnerabilities.ts';
import { seesEverything, visibleTo } from '../access/scope.ts';
import { contains, pageByIds, pageIn, pageOf } from '../db/lists.ts';
import { asFlag, type Db } from '../db/schema.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { startedJob } from '../jobs/enqueue.ts';
import { requireAddon } from '../security/addons.ts';
import { timestamp } from '../services.ts';
import { SITE_PLACE, siteIds } from '../sites/queries.ts';
import { checkSite } from './check.ts';
import { feedStatus, requestRefresh } from './feed-state.ts';
import { presentUpdate } from './outcomes.ts';
import { presentComponents, presentFindings } from './present.ts';
import {
  ensureInventories,
  findInventory,
  inventoryOf,
  isOrdered,
  openFindings,
  protectedSites,
  selectFindings,
} from './queries.ts';
import { protectionStatus, protectionStatuses } from './status.ts';
import { enqueueUpdate, requireUpdatable } from './update-job.ts';

/** Whether the site in this column is among those that the caller may see and has asked for. */
function isListed(
  { db, caller }: Call<'caller'>,
  column: string,
  { boltId, siteId, q }: { boltId?: number; siteId?: number; q?: string },
): Expression<SqlBool> {
  if (seesEverything(caller) && !boltId && !siteId && !q) return sql`1 = 1`;
  let sites = siteIds(db)
    .where(visibleTo(caller, 'site.logs', SITE_PLACE))
    .where(contains(q, 'sites.title_key'));
  if (boltId) sites = sites.where('bolts.id', '=', boltId);
  if (siteId) sites = sites.where('sites.id', '=', siteId);
  return sql`${sql.ref(column)} in ${sites}`;
}

async function getFinding(call: Call<'site'>, id: number): Promise<Vulnerability> {
  const rows = await selectFindings(call.db)
    .where('found.id', '=', id)
    .where('found.site_id', '=', call.target.id)
    .execute();
  const [finding] = await presentFindings(call, rows);
  if (!finding) throw notFound('Vulnerability');
  return finding;
}

async function pathsNamed(db: Db, siteId: number, name: string): Promise<string[]> {
  const { components } = inventoryOf(await findInventory(db, siteId));
  const named = components.filter(({ slug, path }) =>
    [slug, path].some((each) => nameKey(each) === nameKey(name)),
  );
  if (named.length === 0) throw invalid({ component: `The site has no component "${name}".` });
  return named.map(({ path }) => path);
}

async function startUpdate(
  call: Call<'site'>,
  paths?: string[],
  skipBackup?: boolean,
): Promise<Job> {
  const { db, target } = call;
  const open = (await openFindings(db, target.id)).filter(
    ({ path }) => paths?.includes(path) ?? true,
  );
  if (open.length === 0)
    throw conflict(paths ? 'No vulnerability is known in that component.' : NOTHING_TO_UPDATE);
  return startedJob(
    call,
    await enqueueUpdate(call, target, { automatic: false, paths, skipBackup }),
  );
}

export const vulnerabilityHandlers: Handlers<typeof vulnerabilitiesApi> = {
  status: ({ siteId }, call) => protectionStatus(call, siteId, call.caller),

  sites(input, call) {
    const ids = protectedSites(call.db)
      .leftJoin('site_inventories as taken', 'taken.site_id', 'ordered.site_id')
      .where(isListed(call, 'ordered.site_id', input))
      // A site that is unchecked comes between the vulnerable ones and the others.
      .orderBy(
        sql`case when taken.open_count > 0 then coalesce(taken.top_score, 0) when taken.open_count = 0 then -2 else -1 end`,
        'desc',
      )
      .orderBy('ordered.site_id');
    return pageByIds(ids, input, (page) => protectionStatuses(call, page, call.caller));
  },

  list({ q, ...input }, call) {
    const ids = call.db
      .selectFrom('site_vulnerabilities as found')
      .select('found.id')
      .where('found.resolved_at', 'is', null)
      .where(isOrdered('found.site_id'))
      .where(isListed(call, 'found.site_id', input))
      .where(contains(q, 'found.search_key'))
      .orderBy(sql`coalesce(found.score, 0)`, 'desc')
      .orderBy('found.id');
    return pageByIds(ids, input, async (page) =>
      presentFindings(call, await selectFindings(call.db).where('found.id', 'in', page).execute()),
    );
  },

  history(input, call) {
    const query = selectFindings(call.db)
      .where('found.site_id', '=', input.siteId)
      .where(contains(input.q, 'found.search_key'))
      .orderBy('found.id', 'desc');
    return pageOf(query, input, (rows) => presentFindings(call, rows));
  },

  show: ({ vulnerabilityId }, call) => getFinding(call, vulnerabilityId),

  async components(input, call) {
    const all = await presentComponents(call, call.target);
    return pageIn(
      all.filter(({ name, path }) => nameKey(`${name} ${path}`).includes(input.q ?? '')),
      input,
    );
  },

  updates(input, { db }) {
    const query = db
      .selectFrom('component_updates')
      .selectAll()
      .where('site_id', '=', input.siteId)
      .where(contains(input.q, sql`lower(name)`))
      .orderBy('id', 'desc');
    return pageOf(query, input, (rows) => rows.map(presentUpdate));
  },

  async check({ siteId }, call) {
    await requireAddon(call.db, 'vulnerabilities', siteId);
    await checkSite(call, call.target);
    return protectionStatus(call, siteId, call.caller);
  },

  async update({ siteId, component, skipBackup }, call) {
    await requireUpdatable(call, call.target);
    return startUpdate(
      call,
      component ? await pathsNamed(call.db, siteId, component) : undefined,
      skipBackup,
    );
  },

  async fix({ vulnerabilityId }, call) {
    const finding = await getFinding(call, vulnerabilityId);
    await requireUpdatable(call, call.target);
    const obstacle = whyUnfixable(finding);
    if (obstacle) throw conflict(obstacle);
    return startUpdate(call, [finding.path]);
  },

  autoUpdate: async ({ siteId }, { db }) => ({
    enabled: (await findInventory(db, siteId))?.auto_update === 1,
  }),

  async setAutoUpdate({ siteId, enabled }, call) {
    const { db } = call;
    if (enabled) await requireAddon(db, 'vulnerabilities', siteId);
    await ensureInventories(db, [siteId]);
    await db
      .updateTable('site_inventories')
      .set({ auto_update: asFlag(enabled), update_due_at: enabled ? timestamp(call) : null })
      .where('site_id', '=', siteId)
      .execute();
    return { enabled };
  },

  feedSummary: (_input, call) => feedStatus(call),
  feed: (_input, call) => feedStatus(call),

  async refreshFeed({ acceptSmaller }, call) {
    if (!call.settings.feedSource) throw conflict(`${NO_FEED} ${SET_UP_FEED}`);
    await requestRefresh(call.db, acceptSmaller);
    return feedStatus(call);
  },
};
