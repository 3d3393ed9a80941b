import { timestamp } from '../../src/server/services.ts';
import { generationInUse } from '../../src/server/vulnerabilities/feed-state.ts';
import { matchSite } from '../../src/server/vulnerabilities/findings.ts';
import { Matcher } from '../../src/server/vulnerabilities/matcher.ts';
import { ensureInventories } from '../../src/server/vulnerabilities/queries.ts';

export function component(type, slug, version) {
  const path = type === 'core' ? '.' : `wp-content/${type}s/${slug}`;
  return {
    type,
    slug,
    path,
    file: `${slug}.php`,
    name: slug,
    version,
    updateUri: '',
    core: '.',
    coreVersion: '6.1',
    keptBy: null,
  };
}

/** As if an agent had read these. */
export async function storeInventory({ services }, site, components, more = {}) {
  const taken = {
    inventory: JSON.stringify({ components, gaps: [], unread: [], ...more }),
    component_count: components.length,
    taken_at: timestamp(services),
  };
  const matcher = new Matcher(await generationInUse(services));
  await ensureInventories(services.db, [site.id]);
  await services.db
    .transaction()
    .execute((db) => matchSite({ ...services, db }, site.id, matcher, taken));
}

/** An open finding for a server that has no feed. */
export async function addFinding({ services }, site) {
  const facts = {
    advisory_id: 'a',
    title: 'A flaw',
    credits: '',
    affected_in: '< 2',
    fixed_in: '2',
    search_key: '',
  };
  const values = {
    ...facts,
    path: 'a',
    type: 'plugin',
    name: 'A',
    version: '1',
    site_id: site.id,
    created_at: timestamp(services),
  };
  return (
    await services.db
      .insertInto('site_vulnerabilities')
      .values(values)
      .returning('id')
      .executeTakeFirst()
  ).id;
}
