import type { FirewallMode } from '../../core/rules/firewall.ts';
import type { FirewallSpec } from '../../host/firewall.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { domainsOfSite } from '../domains/queries.ts';
import { firewallDomainIds } from '../security/addons.ts';
import { timestamp, type Services } from '../services.ts';
import { partsOf, restoreParts } from '../sites/parts.ts';

export interface DomainMode {
  readonly id: number;
  readonly domain: string;
  readonly hasFirewall: boolean;
  readonly firewallMode: FirewallMode;
}

/** Each of the site's domains with the mode that holds for it. The internal address is the last. */
export async function firewallModes(db: Db, siteId: number): Promise<DomainMode[]> {
  const [covered, chosen] = [
    await firewallDomainIds(db, siteId),
    await partsOf(db, 'firewall_modes', siteId),
  ];
  const domains = (await domainsOfSite(db, siteId)).toSorted(
    (a, b) => a.is_internal - b.is_internal,
  );
  return domains.map(({ id, name }) => {
    const hasFirewall = covered.includes(id);
    const mode = chosen.find(({ domain_id }) => domain_id === id)?.mode ?? 'block';
    return { id, domain: name, hasFirewall, firewallMode: hasFirewall ? mode : 'off' };
  });
}

export async function setFirewallMode(
  services: Services,
  place: { site_id: number; domain_id: number },
  mode: FirewallMode,
): Promise<void> {
  await services.db
    .insertInto('firewall_modes')
    .values({ ...place, mode, created_at: timestamp(services) })
    .onConflict((known) => known.columns(['site_id', 'domain_id']).doUpdateSet({ mode }))
    .execute();
}

/** By the domain's id, for those whose firewall is on. */
export async function deriveFirewallSpecs(
  db: Db,
  siteId: number,
): Promise<Map<number, FirewallSpec>> {
  const specs = new Map<number, FirewallSpec>();
  for (const { id, firewallMode: mode } of await firewallModes(db, siteId))
    if (mode !== 'off') specs.set(id, { mode, exceptions: [] });
  if (specs.size === 0) return specs;
  for (const { domain_id, rule, path } of await partsOf(db, 'firewall_exceptions', siteId))
    specs.get(domain_id)?.exceptions.push({ rule, path });
  return specs;
}

export interface FirewallImage {
  readonly modes: RowOf<'firewall_modes'>[];
  readonly exceptions: RowOf<'firewall_exceptions'>[];
}

export async function captureFirewall(db: Db, siteId: number): Promise<FirewallImage> {
  return {
    modes: await partsOf(db, 'firewall_modes', siteId),
    exceptions: await partsOf(db, 'firewall_exceptions', siteId),
  };
}

export async function restoreFirewall(
  db: Db,
  siteId: number,
  image?: FirewallImage,
): Promise<void> {
  await restoreParts(db, 'firewall_modes', siteId, image?.modes ?? []);
  await restoreParts(db, 'firewall_exceptions', siteId, image?.exceptions ?? []);
}
