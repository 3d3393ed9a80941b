import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Credit } from '../../core/api/vulnerabilities.ts';
import { HOUR, MINUTE } from '../../core/rules/dates.ts';
import { countOf, messageOf, printable } from '../../core/rules/text.ts';
import { formatLimit } from '../../core/rules/units.ts';
import { sha256 } from '../../system/hash.ts';
import { tryLease } from '../db/leases.ts';
import type { Db, Tables } from '../db/schema.ts';
import type { AdvisoryFacts } from '../db/vulnerability-tables.ts';
import { timestamp, type Services } from '../services.ts';
import type { FeedSource } from '../settings.ts';
import { FeedFault, linkOf, recordsIn, type FeedRecord } from './feed-records.ts';
import { markOf, openFeed } from './feed-source.ts';
import {
  lastRequest,
  storedFeed,
  storeFeed,
  type GoodFeed,
  type RefreshRequest,
} from './feed-state.ts';
import { feedKey } from './matcher.ts';

/** SQLite answers nothing else during a statement, so each is kept short. */
const WRITTEN_AT_ONCE = 200;
const REMOVED_AT_ONCE = 1000;
const MOST_CREDITS_SHOWN = 5;

/** Wordfence allows one call in half an hour. */
const RETRY_PAUSE = 35 * MINUTE;

/** More than this share of records that cannot be understood means that the format has changed. */
const SKIPPED_SHARE = 0.1;

type Advisory = Tables['advisories'];

/** Writes one generation, which nothing reads until the feed's state names it. */
class Generation {
  records = 0;
  skipped = 0;
  newestAt: string | null = null;
  readonly shownCredits = new Map<string, Credit>();
  private position = 0;
  private readonly rows: Advisory[] = [];
  private readonly credits = new Map<string, string>();

  constructor(
    private readonly db: Db,
    readonly generation: number,
  ) {}

  async add(record: FeedRecord | null): Promise<void> {
    if (!record) return void this.skipped++;
    this.records++;
    if (record.published && record.published > (this.newestAt ?? ''))
      this.newestAt = record.published;
    // These describe issues that have no effect on security.
    if (record.informational) return;
    const facts: AdvisoryFacts = {
      advisory_id: record.id,
      title: record.title,
      cve: record.cve,
      score: record.cvss?.score ?? null,
      link: linkOf(record),
      credits: this.keep(record.copyrights),
      published_at: record.published,
    };
    for (const { type, slug, affected_versions, patched_versions } of record.software) {
      this.rows.push({
        ...facts,
        generation: this.generation,
        position: this.position++,
        component: feedKey({ type, slug }),
        ranges: JSON.stringify(affected_versions),
        patched_versions: JSON.stringify(patched_versions),
      });
      if (this.rows.length >= WRITTEN_AT_ONCE) await this.flush();
    }
  }

  async flush(): Promise<void> {
    if (this.rows.length === 0) return;
    const credits = [...this.credits].map(([digest, credits]) => ({ digest, credits }));
    this.credits.clear();
    if (credits.length > 0)
      await this.db
        .insertInto('advisory_credits')
        .values(credits)
        .onConflict((known) => known.doNothing())
        .execute();
    await this.db.insertInto('advisories').values(this.rows.splice(0)).execute();
    await setImmediate();
  }

  private keep(credits: Credit[]): string {
    const text = JSON.stringify(credits);
    const digest = sha256(text).slice(0, 16);
    this.credits.set(digest, text);
    for (const credit of credits)
      if (this.shownCredits.size < MOST_CREDITS_SHOWN) this.shownCredits.set(credit.notice, credit);
    return digest;
  }
}

async function removeAllBut(db: Db, kept: number): Promise<void> {
  for (const side of ['<', '>'] as const) {
    const next = db
      .selectFrom('advisories')
      .select(['generation', 'position'])
      .where('generation', side, kept)
      .orderBy('generation')
      .orderBy('position')
      .limit(1);
    for (let first; (first = await next.executeTakeFirst()); await setImmediate()) {
      await db
        .deleteFrom('advisories')
        .where('generation', '=', first.generation)
        .where('position', '<', first.position + REMOVED_AT_ONCE)
        .execute();
    }
  }
}

function judge(
  { records, skipped }: Generation,
  previous: GoodFeed | undefined,
  { acceptSmaller }: RefreshRequest,
): void {
  if (records + skipped === 0) throw new FeedFault('It holds no records.');
  if (skipped > SKIPPED_SHARE * (records + skipped))
    throw new FeedFault(
      `${formatLimit(skipped)} of its ${countOf(records + skipped, 'record')} cannot be understood.`,
    );
  if (previous && 2 * records < previous.records && !acceptSmaller) {
    throw new FeedFault(
      `It has ${countOf(records, 'record')}, and the last had ${previous.records}. If that is right, refresh it and accept a smaller feed.`,
    );
  }
}

async function importFeed(
  services: Services,
  source: FeedSource,
  previous: GoodFeed | undefined,
  request: RefreshRequest,
  signal: AbortSignal,
): Promise<GoodFeed> {
  const now = timestamp(services);
  const { bytes, datedAt = now } = await openFeed(source, signal);
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) {
      hash.update(chunk);
      yield chunk;
    }
  }
  const next = new Generation(services.db, (previous?.generation ?? 0) + 1);
  for await (const record of recordsIn(hashed())) await next.add(record);
  await next.flush();
  judge(next, previous, request);
  const digest = hash.digest('hex');
  const { generation } = digest === previous?.digest ? previous : next;
  const { records, skipped, newestAt } = next;
  return {
    generation,
    digest,
    records,
    skipped,
    newestAt,
    datedAt: datedAt < now ? datedAt : now,
    credits: [...next.shownCredits.values()],
  };
}

/** A file is read when it changes, and a URL by the clock. */
async function isDue(services: Services, source: FeedSource): Promise<boolean> {
  const { attemptedAt = '', mark, problem, requestId } = await storedFeed(services.db);
  if (mark !== (await markOf(source)) || requestId !== (await lastRequest(services.db)).id)
    return true;
  const pause = problem ? RETRY_PAUSE : 'url' in source && source.hours * HOUR;
  return pause !== false && attemptedAt < timestamp(services, -pause);
}

async function refresh(services: Services, source: FeedSource, signal: AbortSignal): Promise<void> {
  const { db, log } = services;
  const [stored, request, mark] = [
    await storedFeed(db),
    await lastRequest(db),
    await markOf(source),
  ];
  let { good } = stored;
  let problem: string | undefined;
  await removeAllBut(db, good?.generation ?? 0);
  try {
    good = await importFeed(
      services,
      source,
      good,
      request.id === stored.requestId ? {} : request,
      signal,
    );
  } catch (error) {
    // A stopping server has found no fault, and reads the feed again when it returns.
    if (signal.aborted) return;
    if (!(error instanceof FeedFault)) log.error('The vulnerability feed cannot be stored', error);
    problem = printable(messageOf(error));
  }
  await storeFeed(db, {
    good,
    problem,
    mark,
    requestId: request.id,
    attemptedAt: timestamp(services),
  });
  await removeAllBut(db, good?.generation ?? 0);
}

/** One round. A feed that is no good leaves the last good one in use. */
export async function attendFeed(services: Services, signal: AbortSignal): Promise<void> {
  const source = services.settings.feedSource;
  if (!source || !(await isDue(services, source))) return;
  const lease = await tryLease(services, ['vulnerability feed']);
  try {
    if (lease && (await isDue(services, source))) await refresh(services, source, signal);
  } finally {
    await lease?.release();
  }
}
