import { randomUUID } from 'node:crypto';
import { messageOf } from '../../core/rules/text.ts';
import { compareVersions, fallsShortOf } from '../../core/rules/versions.ts';
import { phpTooOld, type UpdateOutcome } from '../../core/rules/vulnerabilities.ts';
import type { Component } from '../../host/components.ts';
import type { Db } from '../db/schema.ts';
import type { Services } from '../services.ts';
import { getSite } from '../sites/queries.ts';
import { generationInUse } from './feed-state.ts';
import { Matcher } from './matcher.ts';
import { NO_FIX, obstacleOf } from './obstacles.ts';
import { findInventory, inventoryOf } from './queries.ts';
import { releasesOf, type Release } from './releases.ts';

/** One vulnerable component, with the release to install or the reason why there is none. */
export type Planned = { readonly key: string; readonly component: Component } & (
  | { readonly release: Release; readonly obstacle?: undefined }
  | { readonly release?: undefined; readonly obstacle: string }
);

export interface UpdateOrder {
  readonly siteId: number;
  readonly automatic: boolean;
  /** Of the components that are meant. All vulnerable ones if absent. */
  readonly paths?: readonly string[];
}

interface Setting {
  readonly matcher: Matcher;
  readonly phpVersion: string;
  readonly automatic: boolean;
}

function branchOf(version: string): string {
  return version.split('.').slice(0, 2).join('.');
}

/** The smallest step that fixes something, or why there is none. */
function choose(
  component: Component,
  releases: readonly Release[],
  { matcher, phpVersion, automatic }: Setting,
): Release | string {
  const newest = releases.at(-1);
  if (!newest)
    return 'wordpress.org has no release of it. Get the update from its maker, or remove it.';
  const present = matcher.match(component, component.version);
  const fixing = releases.filter(({ version }) => {
    const left = new Set(matcher.match(component, version).map(({ advisory_id }) => advisory_id));
    return (
      compareVersions(version, component.version) > 0 &&
      present.some(({ advisory_id }) => !left.has(advisory_id))
    );
  });
  const [first] = fixing;
  if (!first) return `The newest release on wordpress.org, ${newest.version}, does not fix it.`;
  const release = fixing.find(({ requiresPhp }) => !fallsShortOf(phpVersion, requiresPhp));
  if (!release) return phpTooOld(first.version, first.requiresPhp, phpVersion);
  const isMajor =
    component.type === 'core' && branchOf(release.version) !== branchOf(component.version);
  return isMajor && automatic
    ? `Only WordPress ${release.version} fixes it, and a major update is made only on request.`
    : release;
}

/** What became of this very step, if it has been taken before. Unasked, none is taken twice. */
async function earlierOutcome(
  db: Db,
  siteId: number,
  { path, version }: Component,
  release: Release,
): Promise<UpdateOutcome | undefined> {
  const attempts = db
    .selectFrom('component_updates')
    .select('outcome')
    .where(({ and }) =>
      and({ site_id: siteId, path, from_version: version, to_version: release.version }),
    )
    .where('outcome', '!=', 'skipped');
  return (await attempts.orderBy('id', 'desc').executeTakeFirst())?.outcome;
}

function putBack({ version }: Release): string {
  return `The old version has been put back since the update to ${version}, so that is made again only on request.`;
}

/** WordPress itself comes first, since a plugin's release may need the newer one. */
export async function planUpdates(
  services: Services,
  { siteId, automatic, paths }: UpdateOrder,
  signal: AbortSignal,
): Promise<Planned[]> {
  const { db } = services;
  const [site, stored] = [await getSite(db, siteId), await findInventory(db, siteId)];
  const components = inventoryOf(stored).components.filter(
    ({ path }) => paths?.includes(path) ?? true,
  );
  const matcher = new Matcher(await generationInUse(services));
  await matcher.load(db, components);
  const setting = { matcher, phpVersion: stored?.php_version ?? '', automatic };

  const plan: Planned[] = [];
  for (const component of components) {
    const matches = matcher.match(component, component.version);
    if (matches.length === 0) continue;
    const known =
      obstacleOf(site, component) ?? (matches.some(({ fixed_in }) => fixed_in) ? null : NO_FIX);
    // The mail about the vulnerability has said so already.
    if (known && automatic) continue;
    const choice =
      known ??
      (await releasesOf(services, component, signal).then(
        (releases) => choose(component, releases, setting),
        messageOf,
      ));
    signal.throwIfAborted();
    const key = randomUUID();
    if (typeof choice === 'string') plan.push({ key, component, obstacle: choice });
    else {
      const earlier = automatic ? await earlierOutcome(db, siteId, component, choice) : undefined;
      if (earlier === undefined) plan.push({ key, component, release: choice });
      if (earlier === 'updated') plan.push({ key, component, obstacle: putBack(choice) });
    }
  }
  return plan;
}
