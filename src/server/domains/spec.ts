import { httpsTarget } from '../../core/rules/redirects.ts';
import type { DomainSpec } from '../../host/specs.ts';
import { selectEntries } from '../cdn/queries.ts';
import { httpChallengesOf } from '../certificates/acme-order.ts';
import { dropReplacedImports } from '../certificates/imported.ts';
import { internalCertificate } from '../certificates/internal.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { deriveFirewallSpecs } from '../firewall/modes.ts';
import { countryListsOf } from '../protections/spec.ts';
import type { AgentClient } from '../servers/agent-client.ts';
import type { Services } from '../services.ts';
import type { SiteRecord } from '../sites/queries.ts';
import { domainsOfSite, linkedCertificates, selectDomains } from './queries.ts';
import { redirectSettingsOf, routerOf } from './redirects.ts';

/** The site's own names, and those that it redirects to if they are on the same machine. */
async function hostedNames(
  db: Db,
  site: SiteRecord,
  domains: readonly RowOf<'domains'>[],
): Promise<string[]> {
  const settings = redirectSettingsOf(site);
  const targets = [settings.forceDomain?.domain ?? '', httpsTarget(settings) ?? ''];
  const neighbours = selectDomains(db)
    .where('domains.name', 'in', targets)
    .where('server_id', '=', site.server_id);
  return [...domains, ...(await neighbours.execute())].map(({ name }) => name);
}

export async function deriveDomainSpecs(
  services: Services,
  site: SiteRecord,
): Promise<DomainSpec[]> {
  const { db, secrets } = services;
  const domains = await domainsOfSite(db, site.id);
  const linked = await linkedCertificates(db, site.id);
  const challenges = await httpChallengesOf(services, site.customer_id);
  const hosted = await hostedNames(db, site, domains);
  const onCdn = await selectEntries(db)
    .where('cdn_entries.site_id', '=', site.id)
    .where('cdn_entries.enabled', '=', 1)
    .execute();
  const firewalls = await deriveFirewallSpecs(db, site.id);
  const countryLists = await countryListsOf(db, site.id);
  const route = routerOf(site, domains);
  const redirect = (domain: string, https: boolean): DomainSpec['redirects']['http'] => {
    const to = route({ https, domain });
    return to && { ...to, hosted: hosted.includes(to.domain) };
  };
  return Promise.all(
    domains.map(async ({ id, name, is_internal }) => {
      const bundle = linked.find((link) => link.id === id)?.bundle;
      return {
        name,
        certificate: is_internal
          ? await internalCertificate(services, site.id, name)
          : bundle
            ? secrets.open(bundle)
            : undefined,
        redirects: { http: redirect(name, false), https: redirect(name, true) },
        firewall: firewalls.get(id),
        challenges: challenges.filter((challenge) => challenge.name === name),
        cdn: onCdn.find(({ domain_id }) => domain_id === id)?.provider,
        countries: countryLists.get(id),
        locked: site.cloudflare_lock && !is_internal ? true : undefined,
      };
    }),
  );
}

/** Notes what the edge really presents, which is what makes a certificate ACTIVE. */
export async function confirmCertificates(
  { db }: Services,
  agent: AgentClient,
  siteId: number,
): Promise<void> {
  const unconfirmed = (await linkedCertificates(db, siteId)).filter(
    (link) => link.served_fingerprint !== link.fingerprint,
  );
  if (unconfirmed.length === 0) return;
  const presented = await agent.call('handshake', { names: unconfirmed.map(({ name }) => name) });
  await dropReplacedImports(db, siteId);
  for (const { id, name } of unconfirmed) {
    await db
      .updateTable('domains')
      .set({ served_fingerprint: presented[name] ?? null })
      .where('id', '=', id)
      .execute();
  }
}

/** Brings back a site's domains, as far as their names and certificates are still to be had. */
export async function restoreDomains(
  db: Db,
  siteId: number,
  image: readonly RowOf<'domains'>[],
): Promise<void> {
  await db
    .deleteFrom('domains')
    .where('site_id', '=', siteId)
    .where('is_internal', '=', 0)
    .execute();
  for (const row of image.filter(({ is_internal }) => !is_internal)) {
    const certificate_id = db
      .selectFrom('certificates')
      .select('id')
      .where('id', '=', row.certificate_id ?? 0);
    await db
      .insertInto('domains')
      .values({ ...row, certificate_id })
      .onConflict((taken) => taken.doNothing())
      .execute();
  }
}
