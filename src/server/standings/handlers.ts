import { sql } from 'kysely';
import { standingsApi, type SiteStanding } from '../../core/api/standings.ts';
import type { ProtectionStatus } from '../../core/api/vulnerabilities.ts';
import { CONCERNS, firewallVerdict } from '../../core/rules/standings.ts';
import { protectionText } from '../../core/rules/vulnerabilities.ts';
import { permissionsAt, visibleTo } from '../access/scope.ts';
import { contains, countRows, pageByIds } from '../db/lists.ts';
import { findState } from '../desired/records.ts';
import { domainsOfSite } from '../domains/queries.ts';
import { firewallModes } from '../firewall/modes.ts';
import { firewallProblem } from '../firewall/problems.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { malwareStatusOf } from '../malware/status.ts';
import { countryListsOf, modulesOn } from '../protections/spec.ts';
import type { Services } from '../services.ts';
import { selectSites, SITE_PLACE, siteIds, sitePlace, type SiteRecord } from '../sites/queries.ts';
import { protectionStatuses } from '../vulnerabilities/status.ts';
import { mayBeInTop, measuresOf, type Measures } from './concerns.ts';

async function firewallOf(
  services: Services,
  site: SiteRecord,
): Promise<ReturnType<typeof firewallVerdict>> {
  const domains = await firewallModes(services.db, site.id);
  const isOn = domains.some(({ firewallMode }) => firewallMode !== 'off');
  return firewallVerdict(domains, isOn ? await firewallProblem(services, site) : null);
}

async function present(
  call: Call<'caller'>,
  { rank, flagged }: Measures,
  ids: number[],
): Promise<SiteStanding[]> {
  const { db } = call;
  const sites = await selectSites(db)
    .select([rank.as('rank'), flagged.as('flagged')])
    .where('sites.id', 'in', ids)
    .execute();
  const statuses = await protectionStatuses(call, ids);
  const standings = sites.map(async (site): Promise<SiteStanding> => {
    const { id, title } = site;
    const malware = await malwareStatusOf(call, id);
    const status = statuses.find((other) => other.id === id) as ProtectionStatus;
    const lists = await countryListsOf(db, id);
    const state = await findState(db, { kind: 'site', id });
    return {
      id,
      title,
      hostname: site.domain_names?.split(' ')[0] ?? '',
      boltId: site.bolt_id,
      boltName: site.bolt_name,
      concern: CONCERNS[site.rank] ?? null,
      firewall: { ...(await firewallOf(call, site)), flagged: site.flagged },
      malware: { ...malware, open: malware.openDetections },
      vulnerabilities: {
        ...status,
        summary:
          status.state === 'off'
            ? 'No component is checked.'
            : protectionText(status, call.clock.now()),
      },
      modules: await modulesOn(db, id),
      isApplied: state !== undefined && state.applied_revision >= state.revision,
      ipBlocks: await countRows(db.selectFrom('site_ip_blocks').where('site_id', '=', id)),
      countryLists: (await domainsOfSite(db, id)).filter((domain) => lists.has(domain.id)).length,
      permissions: permissionsAt(call.caller, sitePlace(site)),
    };
  });
  return Promise.all(standings);
}

export const standingHandlers: Handlers<typeof standingsApi> = {
  async list(input, call) {
    const { db, caller } = call;
    const measures = await measuresOf(call);
    const named = db.selectFrom('domains').select('site_id').where(contains(input.q, 'name'));
    const ids = siteIds(db)
      .where(visibleTo(caller, 'site.logs', SITE_PLACE))
      .where('sites.deleted_at', 'is', null)
      .where('bolts.deleted_at', 'is', null)
      .where(input.show ? measures.tests[input.show] : sql<boolean>`1 = 1`)
      .$if(Boolean(input.q), (query) =>
        query.where(({ eb, or }) =>
          or([contains(input.q, 'sites.title_key'), eb('sites.id', 'in', named)]),
        ),
      );
    const ranked = ids
      .where(mayBeInTop(ids, input.page * input.perPage))
      .orderBy(measures.rank)
      .orderBy(measures.weight, 'desc')
      .orderBy('sites.id');
    const paging = { ...input, count: () => countRows(ids) };
    return pageByIds(ranked, paging, (page) => present(call, measures, page));
  },

  show: async ({ siteId }, call) =>
    (await present(call, await measuresOf(call), [siteId]))[0] as SiteStanding,
};
