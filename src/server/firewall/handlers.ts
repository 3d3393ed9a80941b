import { sql, type Expression, type SqlBool } from 'kysely';
import { conflict, invalid, notFound } from '../../core/api/errors.ts';
import { firewallApi, type DomainSecurity } from '../../core/api/firewall.ts';
import { INEXACT_PATH, type FirewallMode } from '../../core/rules/firewall.ts';
import { permissionsAt } from '../access/scope.ts';
import { contains, pageIn, pageOf } from '../db/lists.ts';
import type { Db } from '../db/schema.ts';
import { changeForGood, changeLive } from '../desired/changes.ts';
import { domainIdOf, findDomain } from '../domains/queries.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { checkCountries, writeCountries } from '../protections/countries.ts';
import { countryListsOf } from '../protections/spec.ts';
import { hasAddon, requireAddon } from '../security/addons.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { getSite, sitePlace, type SiteRecord } from '../sites/queries.ts';
import { historyOf } from './counts.ts';
import { addExceptions, eventPresenter } from './events.ts';
import { firewallModes, setFirewallMode, type DomainMode } from './modes.ts';
import { firewallProblem } from './problems.ts';
import { getEvent, selectEvents } from './queries.ts';

interface CountryChoice {
  readonly mode: DomainSecurity['countryMode'];
  readonly codes: readonly string[];
}

async function present(
  call: Call<'site' | 'domain'>,
  site: SiteRecord,
  domains: readonly DomainMode[],
): Promise<DomainSecurity[]> {
  const isOn = ({ firewallMode }: DomainMode): boolean => firewallMode !== 'off';
  const problem = domains.some(isOn) ? await firewallProblem(call, site) : null;
  const lists = await countryListsOf(call.db, site.id);
  const shown = domains.map(async (domain) => ({
    ...domain,
    countryMode: lists.get(domain.id)?.mode ?? ('off' as const),
    countries: lists.get(domain.id)?.codes ?? [],
    firewallProblem: isOn(domain) ? problem : null,
    lastDay: (await historyOf(call, { site_id: site.id, id: domain.id }, '24h')).totals,
    environmentId: site.id,
    permissions: permissionsAt(call.caller, sitePlace(site)),
  }));
  return Promise.all(shown);
}

async function show(call: Call<'domain'>): Promise<DomainSecurity> {
  const { db, target } = call;
  const own = (await firewallModes(db, target.site_id)).filter(({ id }) => id === target.id);
  const [shown] = await present(call, await getSite(db, target.site_id), own);
  if (!shown) throw notFound('Domain');
  return shown;
}

async function change(
  call: Call<'site' | 'domain'>,
  siteId: number,
  write: (trx: Db) => Promise<unknown>,
): Promise<void> {
  refuseIfDeleted(call.target);
  call.meta.pending = await changeLive(call, { kind: 'site', id: siteId }, write);
}

async function writeMode(call: Call<'domain'>, mode: FirewallMode): Promise<void> {
  const {
    db,
    target: { site_id, id: domain_id },
  } = call;
  if (mode === 'off' && !(await hasAddon(db, 'firewall', site_id, domain_id))) return;
  await requireAddon(db, 'firewall', site_id, domain_id);
  await setFirewallMode(call, { site_id, domain_id }, mode);
}

/** A block is never undone, so it is written only once the machine has taken the rest of a change. */
async function keepCountryList(
  call: Call<'domain'>,
  { mode, codes }: CountryChoice,
): Promise<void> {
  const { site_id, id: domain_id } = call.target;
  refuseIfDeleted(call.target);
  call.meta.pending = await changeForGood(call, async (db) => {
    await writeCountries({ ...call, db }, { site_id, domain_id }, mode, codes);
    return [site_id];
  });
}

/** What is not given stays as it is. */
async function chosenCountries(
  { db, target }: Call<'domain'>,
  given: Partial<CountryChoice>,
): Promise<CountryChoice | undefined> {
  if (!given.mode && !given.codes) return undefined;
  const list = (await countryListsOf(db, target.site_id)).get(target.id);
  const [mode, codes] = [given.mode ?? list?.mode, given.codes ?? list?.codes ?? []];
  if (!mode) throw invalid({ countryMode: 'Say whether these countries are blocked or allowed.' });
  checkCountries(mode, codes);
  return { mode, codes };
}

/** Narrows a list to the domain that was asked for, which must be the site's. */
async function onlyDomain(
  { db, target }: Call<'site'>,
  reference?: string,
): Promise<Expression<SqlBool>> {
  if (reference === undefined) return sql`1 = 1`;
  const domain = await findDomain(db, await domainIdOf(db, reference));
  if (domain?.site_id !== target.id) throw notFound('Domain');
  return sql`domains.id = ${domain.id}`;
}

export const firewallHandlers: Handlers<typeof firewallApi> = {
  async domains(input, call) {
    const all = await firewallModes(call.db, input.siteId);
    const { rows, meta } = pageIn(
      all.filter(({ domain }) => domain.includes(input.q ?? '')),
      input,
    );
    return { rows: await present(call, call.target, rows), meta };
  },

  show: (_input, call) => show(call),

  async update({ firewallMode, countryMode, countries }, call) {
    const list = await chosenCountries(call, { mode: countryMode, codes: countries });
    if (firewallMode)
      await change(call, call.target.site_id, (db) => writeMode({ ...call, db }, firewallMode));
    if (list) await keepCountryList(call, list);
    return show(call);
  },

  async reset({ keepCountries }, call) {
    const { site_id, id: domain_id } = call.target;
    await change(call, site_id, async (trx) => {
      for (const table of ['firewall_modes', 'firewall_exceptions'] as const)
        await trx
          .deleteFrom(table)
          .where(({ and }) => and({ site_id, domain_id }))
          .execute();
    });
    if (!keepCountries) await keepCountryList(call, { mode: 'off', codes: [] });
    return show(call);
  },

  history: ({ range }, call) => historyOf(call, call.target, range),

  async events(input, call) {
    const all = selectEvents(call.db, input.siteId)
      .where(await onlyDomain(call, input.domain))
      .where(contains(input.q, sql`lower(method || ' ' || path)`, 'address', sql`lower(rules)`))
      .orderBy('firewall_events.id', 'desc');
    const presentEvent = await eventPresenter(call);
    return pageOf(input.outcome ? all.where('outcome', '=', input.outcome) : all, input, (rows) =>
      rows.map(presentEvent),
    );
  },

  event: async ({ eventId }, call) => (await eventPresenter(call))(await getEvent(call, eventId)),

  async allow({ siteId, eventId }, call) {
    const event = await getEvent(call, eventId);
    if (!event.is_exact_path) throw conflict(INEXACT_PATH);
    await change(call, siteId, async (trx) => {
      await requireAddon(trx, 'firewall', siteId, event.domain_id);
      await addExceptions(call, trx, event);
    });
    return (await eventPresenter(call))(event);
  },

  async exceptions(input, call) {
    const query = call.db
      .selectFrom('firewall_exceptions')
      .innerJoin('domains', 'domains.id', 'firewall_exceptions.domain_id')
      .select(['firewall_exceptions.id', 'domains.name as domain', 'rule', 'message', 'path'])
      .select(['created_by as by', 'firewall_exceptions.created_at as createdAt'])
      .where('firewall_exceptions.site_id', '=', input.siteId)
      .where(await onlyDomain(call, input.domain))
      .where(
        contains(input.q, sql`lower(domains.name || path)`, sql`lower(rule || ' ' || message)`),
      )
      .orderBy('firewall_exceptions.id', 'desc');
    const permissions = permissionsAt(call.caller, sitePlace(call.target));
    return pageOf(query, input, (rows) =>
      rows.map((row) => ({ ...row, environmentId: input.siteId, permissions })),
    );
  },

  removeException: ({ siteId, exceptionId }, call) =>
    change(call, siteId, async (trx) => {
      const removed = await trx
        .deleteFrom('firewall_exceptions')
        .where(({ and }) => and({ site_id: siteId, id: exceptionId }))
        .returning('id')
        .executeTakeFirst();
      if (!removed) throw notFound('Exception');
    }),
};
