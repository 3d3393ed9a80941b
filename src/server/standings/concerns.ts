import { sql, type RawBuilder, type SqlBool } from 'kysely';
import { DAY, HOUR } from '../../core/rules/dates.ts';
import {
  ATTACK_REQUESTS,
  CONCERNS,
  UNSCANNED_DAYS,
  type Concern,
} from '../../core/rules/standings.ts';
import { hasFeed } from '../../core/rules/vulnerabilities.ts';
import { flaggedSince } from '../firewall/counts.ts';
import { GRAVE_DETECTIONS, LAST_MALWARE_SCAN, OPEN_DETECTIONS } from '../malware/queries.ts';
import { addonIsOn } from '../security/addons.ts';
import { timestamp, type Services } from '../services.ts';
import type { siteIds } from '../sites/queries.ts';
import { feedStatus } from '../vulnerabilities/feed-state.ts';
import { OPEN_VULNERABILITIES, TOP_CVSS_SCORE } from '../vulnerabilities/queries.ts';

/** Expressions for a query on `sites`. */
export interface Measures {
  readonly flagged: RawBuilder<number>;
  readonly tests: Record<Concern, RawBuilder<SqlBool>>;
  /** The place of the site's worst concern in `CONCERNS`, or past their end. */
  readonly rank: RawBuilder<number>;
  /** Among sites of one rank, the larger is worse. */
  readonly weight: RawBuilder<number>;
}

/** Only a site that has had an add-on can have findings, which spares the others every subquery. */
const WITH_ADDON = sql`select site_id from security_addons`;
const HAS_HAD_ADDON = sql`sites.id in (${WITH_ADDON})`;

/** Sites that never had an add-on rank alike and go by id, so only their first can be in the top. */
export function mayBeInTop(ids: ReturnType<typeof siteIds>, count: number): RawBuilder<SqlBool> {
  const first = ids
    .where(sql<SqlBool>`not ${HAS_HAD_ADDON}`)
    .orderBy('sites.id')
    .limit(count);
  return sql`sites.id in (${WITH_ADDON} union all select id from ${first} as plain)`;
}

export async function measuresOf(services: Services): Promise<Measures> {
  const flagged = flaggedSince(timestamp(services, -HOUR));
  const vulnerabilities = hasFeed(await feedStatus(services)) ? OPEN_VULNERABILITIES : sql`0`;
  const found = (test: RawBuilder<unknown>): RawBuilder<SqlBool> =>
    sql`(${HAS_HAD_ADDON} and ${test})`;
  const tests = {
    infected: found(sql`${GRAVE_DETECTIONS} > 0`),
    vulnerable: found(sql`${vulnerabilities} > 0`),
    suspicious: found(sql`${OPEN_DETECTIONS} > ${GRAVE_DETECTIONS}`),
    attacked: found(sql`${flagged} >= ${ATTACK_REQUESTS}`),
    unscanned: sql<SqlBool>`not ${found(sql`coalesce(${LAST_MALWARE_SCAN}, '') > ${timestamp(services, -UNSCANNED_DAYS * DAY)}`)}`,
  };
  const weights: Record<Concern, RawBuilder<unknown>> = {
    infected: GRAVE_DETECTIONS,
    vulnerable: sql`coalesce(${TOP_CVSS_SCORE}, 0)`,
    suspicious: OPEN_DETECTIONS,
    attacked: flagged,
    // A site that pays for scans and gets none comes first.
    unscanned: sql`case when ${addonIsOn('malware')} then 1 else 0 end`,
  };
  const byConcern = (
    value: (concern: Concern) => RawBuilder<unknown>,
    otherwise: number,
    withoutAddon: number,
  ): RawBuilder<number> =>
    sql`case when not ${HAS_HAD_ADDON} then ${sql.lit(withoutAddon)}
      ${sql.join(
        CONCERNS.map((concern) => sql`when ${tests[concern]} then ${value(concern)}`),
        sql` `,
      )}
      else ${sql.lit(otherwise)} end`;
  return {
    flagged,
    tests,
    rank: byConcern(
      (concern) => sql.lit(CONCERNS.indexOf(concern)),
      CONCERNS.length,
      CONCERNS.indexOf('unscanned'),
    ),
    weight: byConcern((concern) => weights[concern], 0, 0),
  };
}
