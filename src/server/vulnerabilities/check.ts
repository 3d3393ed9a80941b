import { HOUR } from '../../core/rules/dates.ts';
import { INVENTORY_PAUSE } from '../../core/rules/vulnerabilities.ts';
import { AgentRefusal } from '../../host/operations.ts';
import type { Db } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';
import { liveAgent } from '../sites/live.ts';
import type { SiteRecord } from '../sites/queries.ts';
import { generationInUse } from './feed-state.ts';
import { matchSite } from './findings.ts';
import { Matcher } from './matcher.ts';
import { ensureInventories } from './queries.ts';

const RETRY_PAUSE = HOUR;

/** Takes the site's inventory and matches it. A refusal is recorded, and then thrown. */
export async function checkSite(
  services: Services,
  site: SiteRecord,
  signal?: AbortSignal,
): Promise<void> {
  const { db } = services;
  const agent = await liveAgent(services, site);
  await ensureInventories(db, [site.id]);
  const { phpVersion, ...inventory } = await agent
    .call('readComponents', { siteId: site.id }, signal)
    .catch(async (error: unknown) => {
      if (error instanceof AgentRefusal) await recordFailedCheck(services, site.id, error.message);
      throw error;
    });
  const taken = {
    inventory: JSON.stringify(inventory),
    component_count: inventory.components.length,
    php_version: phpVersion,
    taken_at: timestamp(services),
    due_at: timestamp(services, INVENTORY_PAUSE),
    problem: null,
  };
  const matcher = new Matcher(await generationInUse(services));
  await db
    .transaction()
    .execute((trx) => matchSite({ ...services, db: trx }, site.id, matcher, taken));
}

async function recordFailedCheck(
  services: Services,
  siteId: number,
  problem: string,
): Promise<void> {
  const values = { problem, due_at: timestamp(services, RETRY_PAUSE) };
  await services.db
    .updateTable('site_inventories')
    .set(values)
    .where('site_id', '=', siteId)
    .execute();
}

/** For sites whose code a job may have replaced. */
export async function checkAgainSoon(db: Db, ids: readonly number[]): Promise<void> {
  await db
    .updateTable('site_inventories')
    .set({ due_at: '' })
    .where('site_id', 'in', [0, ...ids])
    .execute();
}
