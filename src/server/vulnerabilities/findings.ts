import type { Updateable } from 'kysely';
import { nameKey } from '../../core/rules/text.ts';
import {
  componentText,
  creditText,
  severityOf,
  type Resolution,
} from '../../core/rules/vulnerabilities.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import type { Component, Inventory } from '../../host/components.ts';
import type { RowOf, Tables } from '../db/schema.ts';
import { mailAlert } from '../mail/outbox.ts';
import { timestamp, type Services } from '../services.ts';
import { findSite, type SiteRecord } from '../sites/queries.ts';
import { generationInUse } from './feed-state.ts';
import { Matcher } from './matcher.ts';
import { NO_FIX, obstacleOf } from './obstacles.ts';
import { creditsByDigest, inventoryOf, openFindings } from './queries.ts';

const MOST_IN_A_MAIL = 20;

type Finding = RowOf<'site_vulnerabilities'>;
type Found = Omit<Finding, 'id' | 'created_at' | 'site_id' | 'resolved_at' | 'resolution'>;

function identityOf({ path, advisory_id }: Found): string {
  return `${path}\n${advisory_id}`;
}

function foundIn(site: SiteRecord, components: readonly Component[], matcher: Matcher): Found[] {
  const all = components.flatMap((component) => {
    const { path, type, name, version, slug } = component;
    return matcher.match(component, version).map((match) => ({
      ...match,
      path,
      type,
      name,
      version,
      search_key: nameKey(`${name} ${slug} ${match.title} ${match.cve ?? ''}`),
      obstacle: obstacleOf(site, component) ?? (match.fixed_in === null ? NO_FIX : null),
    }));
  });
  // A record may name one component twice.
  return [...new Map(all.map((found) => [identityOf(found), found])).values()];
}

function resolutionOf({ path, version }: Finding, components: readonly Component[]): Resolution {
  const present = components.find((component) => component.path === path);
  return !present ? 'removed' : present.version === version ? 'withdrawn' : 'updated';
}

/** What could not be read is not known to be gone. */
function isUnread({ path }: Finding, { unread }: Inventory): boolean {
  return unread.some(
    (each) => each === '.' || `${path}/`.startsWith(`${each}/`) || each.startsWith(`${path}/`),
  );
}

/** Makes the site's open findings match these. Gives those that are new. */
async function follow(
  services: Services,
  siteId: number,
  found: readonly Found[],
  inventory: Inventory,
): Promise<Found[]> {
  const { db } = services;
  const now = timestamp(services);
  const open = new Map(
    (await openFindings(db, siteId)).map((finding) => [identityOf(finding), finding]),
  );
  const change = (id: number, values: Partial<Finding>): Promise<unknown> =>
    db.updateTable('site_vulnerabilities').set(values).where('id', '=', id).execute();
  const fresh = [];
  for (const values of found) {
    const known = open.get(identityOf(values));
    open.delete(identityOf(values));
    if (!known) {
      fresh.push(values);
      await db
        .insertInto('site_vulnerabilities')
        .values({ ...values, site_id: siteId, created_at: now })
        .execute();
    } else if (
      Object.entries(values).some(([column, value]) => known[column as keyof Found] !== value)
    ) {
      await change(known.id, values);
    }
  }
  for (const finding of open.values()) {
    const resolution = resolutionOf(finding, inventory.components);
    if (resolution !== 'removed' || !isUnread(finding, inventory))
      await change(finding.id, { resolved_at: now, resolution });
  }
  return fresh;
}

function findingText(found: Found): string {
  const fix = found.fixed_in && `Fixed in ${found.fixed_in}.`;
  const facts = [
    `CVSS: ${severityOf(found.score).word}.`,
    `Affected: ${found.affected_in}.`,
    fix,
    found.obstacle,
  ];
  return [`${componentText(found)}: ${found.title}`, facts.filter(Boolean).join(' '), found.link]
    .filter(Boolean)
    .join('\n');
}

async function mailOf(
  services: Services,
  site: SiteRecord,
  fresh: readonly Found[],
  autoUpdate: boolean,
): Promise<void> {
  const shown = fresh.toSorted((a, b) => (b.score ?? 0) - (a.score ?? 0)).slice(0, MOST_IN_A_MAIL);
  const credits = [...(await creditsByDigest(services.db, shown)).values()].flat();
  await mailAlert(
    services,
    { ...site, site_id: site.id },
    {
      subject: `${site.title} has ${fresh.length === 1 ? 'a new vulnerability' : `${fresh.length} new vulnerabilities`}`,
      paragraphs: [
        ...shown.map(findingText),
        ...(fresh.length > shown.length
          ? [`The panel lists ${fresh.length - shown.length} more.`]
          : []),
        autoUpdate
          ? 'What can be updated will be, after a backup.'
          : 'Automatic updates are off for this site.',
        ...new Set(credits.map(creditText)),
      ],
      path: webPaths.siteVulnerabilities(site.bolt_id, site.id),
    },
  );
}

function gapsOf({ components, gaps }: Inventory, matcher: Matcher): string[] {
  const unversioned = components.filter(
    (component) => component.version === '' && matcher.knows(component),
  );
  return [
    ...gaps,
    ...unversioned
      .slice(0, 10)
      .map(({ name }) => `${name} states no version, and some of its versions are vulnerable.`),
  ];
}

/**
 * Writes `changes` to the site's row and matches its stored inventory. Call in a transaction: the
 * row's lock keeps two servers from finding, and mailing, the same thing.
 */
export async function matchSite(
  services: Services,
  siteId: number,
  matcher: Matcher,
  changes: Updateable<Tables['site_inventories']> = {},
): Promise<void> {
  const { db } = services;
  const row = db.updateTable('site_inventories').where('site_id', '=', siteId);
  const stored = await row
    .set({ ...changes, site_id: siteId })
    .returningAll()
    .executeTakeFirst();
  const site = await findSite(db, siteId);
  if (!stored || !site) return;
  const inventory = inventoryOf(stored);
  await matcher.load(db, inventory.components);
  // A generation that has been replaced is being removed, and half of it would close real findings.
  const generation =
    matcher.generation === (await generationInUse(services)) ? matcher.generation : 0;
  const unknown = { generation, checked_at: null, open_count: null, top_score: null, gaps: null };
  if (generation === 0) return void (await row.set(unknown).execute());

  const fresh = await follow(
    services,
    siteId,
    foundIn(site, inventory.components, matcher),
    inventory,
  );
  if (fresh.length > 0) await mailOf(services, site, fresh, stored.auto_update === 1);

  const open = await openFindings(db, siteId);
  const scores = open.flatMap(({ score }) => score ?? []);
  const isChecked = inventory.components.length > 0 || open.length > 0;
  const isFixable = stored.auto_update === 1 && open.some(({ obstacle }) => obstacle === null);
  const dueAt = (fresh.length === 0 && stored.update_due_at) || timestamp(services);
  await row
    .set({
      ...unknown,
      ...(isChecked && {
        checked_at: stored.taken_at,
        open_count: open.length,
        top_score: scores.length > 0 ? Math.max(...scores) : null,
      }),
      gaps: JSON.stringify(gapsOf(inventory, matcher)),
      update_due_at: isFixable ? dueAt : null,
    })
    .execute();
}
