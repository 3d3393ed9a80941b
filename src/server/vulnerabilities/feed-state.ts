import { randomUUID } from 'node:crypto';
import type { Credit, VulnerabilityFeed } from '../../core/api/vulnerabilities.ts';
import { formatDateTime } from '../../core/rules/dates.ts';
import { SET_UP_FEED, STALE_AFTER } from '../../core/rules/vulnerabilities.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import type { Cause } from '../alerts/causes.ts';
import { readPlatformValue, setPlatformValue } from '../db/platform-values.ts';
import type { Db } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';
import { sourceName } from './feed-source.ts';
import { protectedSites } from './queries.ts';

const STATE = 'vulnerability-feed';

/** Apart from the state, which only the holder of the import's lease writes. */
const REQUEST = 'vulnerability-feed-request';

export interface GoodFeed {
  readonly generation: number;
  /** Of its bytes, so that a feed that has not changed is not matched again. */
  readonly digest: string;
  readonly records: number;
  readonly skipped: number;
  readonly datedAt: string;
  readonly newestAt: string | null;
  readonly credits: Credit[];
}

export interface StoredFeed {
  readonly good?: GoodFeed;
  /** The rest is of the last attempt that came to an end. */
  readonly attemptedAt?: string;
  readonly mark?: string;
  readonly problem?: string;
  readonly requestId?: string;
}

export interface RefreshRequest {
  readonly id?: string;
  readonly acceptSmaller?: boolean;
}

export async function storedFeed(db: Db): Promise<StoredFeed> {
  return JSON.parse((await readPlatformValue(db, STATE)) ?? '{}') as StoredFeed;
}

export function storeFeed(db: Db, feed: StoredFeed): Promise<void> {
  return setPlatformValue(db, STATE, JSON.stringify(feed));
}

export async function lastRequest(db: Db): Promise<RefreshRequest> {
  return JSON.parse((await readPlatformValue(db, REQUEST)) ?? '{}') as RefreshRequest;
}

export function requestRefresh(db: Db, acceptSmaller: boolean): Promise<void> {
  return setPlatformValue(db, REQUEST, JSON.stringify({ id: randomUUID(), acceptSmaller }));
}

/** 0 without a feed. One that is no longer set up is not used, though its rows are kept. */
export async function generationInUse({ db, settings }: Services): Promise<number> {
  return (settings.feedSource && (await storedFeed(db)).good?.generation) ?? 0;
}

export async function feedStatus(services: Services): Promise<VulnerabilityFeed> {
  const {
    db,
    settings: { feedSource },
  } = services;
  const { good, attemptedAt, problem, requestId }: StoredFeed = feedSource
    ? await storedFeed(db)
    : {};
  const age = good && good.datedAt < timestamp(services, -STALE_AFTER) ? 'stale' : 'current';
  return {
    id: 1,
    state: !feedSource ? 'not_set_up' : good ? age : 'missing',
    datedAt: good?.datedAt ?? null,
    isFailing: problem !== undefined,
    credits: good?.credits ?? [],
    source: feedSource ? sourceName(feedSource) : null,
    records: good?.records ?? 0,
    skipped: good?.skipped ?? 0,
    newestAt: good?.newestAt ?? null,
    attemptedAt: attemptedAt ?? null,
    problem: problem ?? null,
    isRefreshing:
      feedSource !== undefined && (!attemptedAt || (await lastRequest(db)).id !== requestId),
  };
}

/** With no feed set up, that is a cause only while a customer has ordered what depends on it. */
export async function feedTroubles(services: Services): Promise<Cause[]> {
  const feed = await feedStatus(services);
  const isMissed =
    feed.state === 'not_set_up' && (await protectedSites(services.db).limit(1).executeTakeFirst());
  if (!isMissed && !feed.isFailing && feed.state !== 'stale') return [];
  const kept = feed.datedAt
    ? `The one of ${formatDateTime(feed.datedAt)} UTC is in use.`
    : 'No site is checked.';
  const text = isMissed
    ? `Sites have vulnerability protection, and no feed is set up. ${SET_UP_FEED}`
    : `The vulnerability feed (${feed.source}): ${feed.problem ?? 'It is out of date.'} ${kept}`;
  return [{ subjectId: 0, text, path: webPaths.vulnerabilityFeed }];
}
