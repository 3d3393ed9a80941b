import { notFound } from '../../core/api/errors.ts';
import type { FeedSummary, ProtectionStatus } from '../../core/api/vulnerabilities.ts';
import { hasFeed, STALE_AFTER, type ProtectionState } from '../../core/rules/vulnerabilities.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt, placeOfSitePart } from '../access/scope.ts';
import { timestamp, type Services } from '../services.ts';
import { feedStatus } from './feed-state.ts';
import { selectStatuses } from './queries.ts';

type StatusRow = Awaited<ReturnType<ReturnType<typeof selectStatuses>['execute']>>[number];

/** What is known to be wrong comes before what is unknown, and `none_known` needs all else to be in order. */
function stateOf(
  services: Services,
  row: StatusRow,
  feed: FeedSummary,
  gaps: readonly string[],
): ProtectionState {
  if (!row.is_on) return 'off';
  if (!hasFeed(feed)) return 'no_feed';
  if (row.open_count) return 'vulnerable';
  if (row.problem) return 'failed';
  if (!row.taken_at || !row.generation) return 'unchecked';
  if (row.checked_at === null) return 'no_wordpress';
  if (feed.state === 'stale' || row.checked_at < timestamp(services, -STALE_AFTER)) return 'stale';
  return gaps.length > 0 ? 'incomplete' : 'none_known';
}

export async function protectionStatuses(
  services: Services,
  ids: readonly number[],
  caller?: Caller,
): Promise<ProtectionStatus[]> {
  const { state, datedAt, isFailing, credits } = await feedStatus(services);
  const feed = { state, datedAt, isFailing, credits };
  const rows = await selectStatuses(services.db)
    .where('sites.id', 'in', [0, ...ids])
    .execute();
  return rows.map((row) => {
    const checked = row.is_on && hasFeed(feed) ? row : undefined;
    const gaps = JSON.parse(checked?.gaps ?? '[]') as string[];
    return {
      id: row.id,
      boltId: row.bolt_id,
      siteTitle: row.title,
      state: stateOf(services, row, feed, gaps),
      open: checked?.open_count ?? null,
      topScore: checked?.top_score ?? null,
      components: row.component_count ?? 0,
      checkedAt: checked?.checked_at ?? null,
      problem: row.problem,
      gaps,
      autoUpdate: row.auto_update === 1,
      feed,
      permissions: caller
        ? permissionsAt(caller, placeOfSitePart({ ...row, site_id: row.id }))
        : [],
    };
  });
}

/** `protectionText` and `PROTECTION_WORDS` put it into words. */
export async function protectionStatus(
  services: Services,
  siteId: number,
  caller?: Caller,
): Promise<ProtectionStatus> {
  const [status] = await protectionStatuses(services, [siteId], caller);
  if (!status) throw notFound('Site');
  return status;
}
