import type { SiteSpec } from '../../host/specs.ts';
import { internalCertificate } from '../certificates/internal.ts';
import type { RowOf } from '../db/schema.ts';
import type { DesiredKind } from '../desired/records.ts';
import type { Services } from '../services.ts';
import { getSite, internalDomain, keyOf } from './queries.ts';

export async function deriveSiteSpec(
  services: Services,
  id: number,
  revision: number,
): Promise<SiteSpec> {
  const site = await getSite(services.db, id);
  const name = internalDomain(services.settings, site.internal_name);
  return {
    id,
    revision,
    key: keyOf(site),
    user: site.internal_name,
    internalDomain: name,
    domains: [{ name, certificate: await internalCertificate(services, id, name) }],
    cacheMode: site.cache_mode,
    php: { memoryLimit: site.php_memory_limit },
  };
}

/** What `changeLive` may set. A new setting is added here too, so that it can be undone. */
const SETTINGS = ['title', 'title_key', 'state', 'cache_mode', 'php_memory_limit'] as const;

type SiteImage = Pick<RowOf<'sites'>, (typeof SETTINGS)[number]>;

export const desiredSite: DesiredKind<SiteImage> = {
  capture: (db, id) =>
    db.selectFrom('sites').select(SETTINGS).where('id', '=', id).executeTakeFirstOrThrow(),

  async restore(db, id, { title, title_key, ...settings }) {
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

  push: async (services, agent, id, revision) =>
    agent.call('applySite', await deriveSiteSpec(services, id, revision)),
};
