import type { CdnProvider } from '../../core/api/cdn.ts';
import { ApiError } from '../../core/api/errors.ts';
import { CDN_STEPS, PROVIDER_TEXTS, type CdnStepName } from '../../core/rules/cdn.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import type { Db } from '../db/schema.ts';
import { changeForGood, type Pending } from '../desired/changes.ts';
import { mailOwner } from '../mail/outbox.ts';
import { timestamp, type Services } from '../services.ts';
import { CloudflareError } from './cloudflare-api.ts';
import { cloudflare } from './cloudflare.ts';
import { ownEdge } from './own-edge.ts';
import { needsAction, underWay, type Finding, type Provider } from './provider.ts';
import {
  selectEntries,
  stepsOfEntry,
  updateEntry,
  type EntryRecord,
  type Steps,
} from './queries.ts';

export const PROVIDERS: Record<CdnProvider, Provider> = { own: ownEdge, cloudflare };

const LONGEST_PAUSE = 30 * MINUTE;

export interface Round {
  /** A person has asked. */
  readonly retry?: boolean;
  /** The last step to check, or `next` for the one that it is at. */
  readonly upTo?: CdnStepName | 'next';
}

/** A refusal needs a person. An outage or a limit passes by itself. */
function findingOf(error: unknown): Finding {
  if (error instanceof CloudflareError) {
    const { status, message, notBefore } = error;
    return error.isRefusal && status !== 429
      ? needsAction(message)
      : { ...underWay(message), notBefore };
  }
  if (error instanceof ApiError) return needsAction(error.message);
  throw error;
}

/** Checks come ever more seldom while nothing changes. */
function nextCheck(
  { clock }: Services,
  checks: number,
  { status, notBefore = 0 }: Finding,
): string {
  const first = status === 'in_progress' ? SECOND / 2 : 5 * SECOND;
  return new Date(
    Math.max(notBefore, clock.now() + Math.min(first * 1.3 ** checks, LONGEST_PAUSE)),
  ).toISOString();
}

/** Never undone: the reconciler finishes what the machine cannot take now. */
function enable(services: Services, { id, site_id }: EntryRecord): Promise<Pending> {
  return changeForGood(services, async (db) => {
    await updateEntry(db, id, { enabled: 1 });
    return [site_id];
  });
}

async function finish(services: Services, entry: EntryRecord, steps: Steps): Promise<void> {
  await services.db.transaction().execute(async (db) => {
    await updateEntry(db, entry.id, {
      steps: JSON.stringify(steps),
      status: 'complete',
      due_at: null,
    });
    // One that was only checked again after a move has been announced already.
    if (entry.status === 'complete') return;
    await mailOwner({ ...services, db }, entry.customer_id, {
      subject: `${entry.name} is on the CDN`,
      paragraphs: [`The CDN now serves ${entry.name}. ${PROVIDER_TEXTS[entry.provider]}`],
      path: webPaths.orders,
    });
  });
}

/** Takes a domain as far as it can go now. The caller holds its lease. */
export async function advanceEntry(
  services: Services,
  id: number,
  { retry = false, upTo }: Round = {},
): Promise<void> {
  const entry = await selectEntries(services.db)
    .where('cdn_entries.id', '=', id)
    .executeTakeFirst();
  if (!entry || entry.due_at === null) return;
  const steps = stepsOfEntry(entry);
  const open = CDN_STEPS.filter((name) => steps[name]?.status !== 'complete');
  const last = CDN_STEPS.indexOf((upTo === 'next' ? open[0] : upTo) ?? 'extra');
  const checks = PROVIDERS[entry.provider].checks(services, entry, retry);
  const isLeaving = await isBeingReleased(services.db, entry);

  for (const name of open) {
    if (CDN_STEPS.indexOf(name) > last) {
      return updateEntry(services.db, id, {
        steps: JSON.stringify(steps),
        status: 'in_progress',
        checks: 0,
        due_at: timestamp(services),
      });
    }
    const finding = isLeaving
      ? underWay('An earlier order is being removed.')
      : await checks[name]().catch(findingOf);
    const { status, message, validation } = finding;
    const count = retry || steps[name]?.status !== status ? 0 : entry.checks + 1;
    steps[name] = { status, message, validation };
    if (status !== 'complete') {
      return updateEntry(services.db, id, {
        steps: JSON.stringify(steps),
        status,
        checks: count,
        due_at: nextCheck(services, count, finding),
      });
    }
    // From here on visitors come through the CDN, whatever becomes of the last step.
    if (name === 'routing' && !entry.enabled) await enable(services, entry);
  }
  await finish(services, entry, steps);
}

/** Cloudflare must learn a moved Bolt's new machine, and the first step is the one that tells it. */
export async function recheckAfterMove(services: Services, boltId: number): Promise<void> {
  const entries = await selectEntries(services.db)
    .where('sites.bolt_id', '=', boltId)
    .where('provider', '=', 'cloudflare')
    .where('claimed', '=', 1)
    .execute();
  for (const entry of entries) {
    const steps = JSON.stringify({ ...stepsOfEntry(entry), ownership: undefined });
    await updateEntry(services.db, entry.id, { steps, checks: 0, due_at: timestamp(services) });
  }
}

/** Whether an earlier entry of the same name still has something at the same provider. */
async function isBeingReleased(db: Db, { id, name, provider }: EntryRecord): Promise<boolean> {
  const earlier = db
    .selectFrom('cdn_entries')
    .select('id')
    .where('name', '=', name)
    .where('provider', '=', provider)
    .where('id', '<', id)
    .where('claimed', '=', 1);
  return (await earlier.executeTakeFirst()) !== undefined;
}
