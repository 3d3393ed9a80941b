import { proxyTargetOf } from '../../core/rules/addresses.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { importsOf, undoImports } from '../certificates/imported.ts';
import { databasesOfSite, databaseSpecOf } from '../databases/queries.ts';
import type { RowOf } from '../db/schema.ts';
import type { DesiredKind } from '../desired/records.ts';
import { domainsOfSite } from '../domains/queries.ts';
import { confirmCertificates, deriveDomainSpecs, restoreDomains } from '../domains/spec.ts';
import { captureFirewall, restoreFirewall, type FirewallImage } from '../firewall/modes.ts';
import { followSite } from '../forwards/queries.ts';
import { limitsOfSite, renewBoltLimits } from '../limits/resources.ts';
import { phpSettingsOf } from '../php/settings.ts';
import { deriveProtections } from '../protections/spec.ts';
import type { Services } from '../services.ts';
import { deriveSshSpec } from '../ssh/queries.ts';
import { identityOf } from './identity.ts';
import { partsOf, restoreParts } from './parts.ts';
import { getSite, internalDomain, isSuspended, keyOf } from './queries.ts';

export async function deriveSiteSpec(
  services: Services,
  id: number,
  revision: number,
): Promise<SiteSpec> {
  const site = await getSite(services.db, id);
  const name = internalDomain(services.settings, site);
  const spec: SiteSpec = {
    id,
    revision,
    key: keyOf(site),
    user: site.internal_name,
    internalDomain: name,
    domains: await deriveDomainSpecs(services, site),
    cacheMode: site.cache_mode,
    onHold: site.on_hold === 1 || undefined,
    staging: site.state !== 'production' || undefined,
    login:
      site.lock_password === null
        ? undefined
        : `${site.lock_user}:${services.secrets.open(site.lock_password)}`,
    ...(await deriveProtections(services.db, id)),
    legacy: site.is_legacy === 1 || undefined,
    forwardKey: site.forward_key === null ? undefined : services.secrets.open(site.forward_key),
    proxy: proxyTargetOf(site.reverse_proxy ?? ''),
    devModeUntil: site.dev_mode_until ?? undefined,
    php: {
      ...phpSettingsOf(site),
      version: site.php_version ?? undefined,
      memoryLimit: site.php_memory_limit,
    },
    limits: limitsOfSite(site, site),
    timeZone: site.time_zone,
    ssh: await deriveSshSpec(services.db, site),
    cronjobs: (await partsOf(services.db, 'cronjobs', id)).map(
      ({ id, schedule, command, active }) => ({
        id,
        schedule,
        command,
        active: active === 1 && site.on_hold === 0,
      }),
    ),
    variables: (await partsOf(services.db, 'site_variables', id)).map(({ name, value }) => ({
      name,
      value: services.secrets.open(value),
    })),
    databases: (await databasesOfSite(services.db, id)).map((row) => databaseSpecOf(services, row)),
    identity: identityOf(services, site),
  };
  const isArchived = site.bolt_deleted_at !== null;
  return {
    ...spec,
    ...((isArchived || isSuspended(site)) && { suspended: true, cronjobs: [] }),
    ...((isArchived || site.lock_type !== null) && { ssh: { access: 'none', keys: [] } }),
  };
}

/** What `changeLive` may set. A new setting is added here too, so that it can be undone. */
const SETTINGS = [
  'title',
  'title_key',
  'state',
  'cache_mode',
  'php_memory_limit',
  'force_https',
  'force_domain',
  'time_zone',
  'php_version',
  'php_settings',
  'dev_mode_until',
  'cloudflare_lock',
  'reverse_proxy',
  'on_hold',
  'lock_user',
  'lock_password',
] as const;

type SiteImage = Pick<RowOf<'sites'>, (typeof SETTINGS)[number]> & {
  domains?: RowOf<'domains'>[];
  imports?: number[];
  firewall?: FirewallImage;
  cronjobs?: RowOf<'cronjobs'>[];
  variables?: RowOf<'site_variables'>[];
  addons?: RowOf<'site_addons'>[];
};

export const desiredSite: DesiredKind<SiteImage> = {
  capture: async (db, id) => ({
    ...(await db
      .selectFrom('sites')
      .select(SETTINGS)
      .where('id', '=', id)
      .executeTakeFirstOrThrow()),
    domains: await domainsOfSite(db, id),
    imports: await importsOf(db, id),
    firewall: await captureFirewall(db, id),
    cronjobs: await partsOf(db, 'cronjobs', id),
    variables: await partsOf(db, 'site_variables', id),
    addons: await partsOf(db, 'site_addons', id),
  }),

  async restore(
    db,
    id,
    {
      title,
      title_key,
      domains = [],
      imports,
      firewall,
      cronjobs = [],
      variables = [],
      addons = [],
      ...settings
    },
  ) {
    await restoreFirewall(db, id, firewall);
    await restoreParts(db, 'cronjobs', id, cronjobs);
    await restoreParts(db, 'site_variables', id, variables);
    await restoreParts(db, 'site_addons', id, addons);
    await restoreDomains(db, id, domains);
    if (imports) await undoImports(db, id, imports);
    await renewBoltLimits(db, id);
    const site = db.updateTable('sites').where('id', '=', id);
    await site.set(settings).execute();
    // Another site may have taken the old title while the change was pending.
    const rival = db
      .selectFrom('sites as rival')
      .select('rival.id')
      .where('rival.title_key', '=', title_key)
      .where('rival.id', '!=', id)
      .where(
        'rival.bolt_id',
        '=',
        db.selectFrom('sites as own').select('own.bolt_id').where('own.id', '=', id),
      );
    if (!(await rival.executeTakeFirst())) await site.set({ title, title_key }).execute();
  },

  async push(services, agent, id, revision) {
    await agent.call('applySite', await deriveSiteSpec(services, id, revision));
    await followSite(services, id);
    await confirmCertificates(services, agent, id);
  },
};
