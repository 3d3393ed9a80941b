import {
  compareVersions,
  isInRange,
  rangeText,
  type VersionRange,
} from '../../core/rules/versions.ts';
import type { Component } from '../../host/components.ts';
import type { Db } from '../db/schema.ts';
import type { AdvisoryFacts } from '../db/vulnerability-tables.ts';

/** A record of the feed, as it bears on one version. */
export interface Match extends AdvisoryFacts {
  readonly affected_in: string;
  readonly fixed_in: string | null;
}

interface Advisory {
  readonly facts: AdvisoryFacts;
  readonly ranges: readonly VersionRange[];
  readonly patched: readonly string[];
}

type Named = Pick<Component, 'type' | 'slug'>;

export function feedKey({ type, slug }: Named): string {
  return `${type === 'mu-plugin' ? 'plugin' : type}:${slug.toLowerCase()}`;
}

function matchOf({ facts, ranges, patched }: Advisory, version: string): Match[] {
  const rangeOf = (each: string): VersionRange | undefined =>
    ranges.find((range) => isInRange(each, range));
  const range = rangeOf(version);
  if (!range) return [];
  const fixes = patched.filter((fix) => compareVersions(fix, version) > 0 && !rangeOf(fix));
  return [
    { ...facts, affected_in: rangeText(range), fixed_in: fixes.sort(compareVersions)[0] ?? null },
  ];
}

/** Looks versions up in one generation of the feed, and remembers the answers, since most sites run the same ones. */
export class Matcher {
  private readonly advisories = new Map<string, Advisory[]>();
  private readonly matches = new Map<string, Match[]>();

  constructor(readonly generation: number) {}

  /** Comes before the questions about these components. */
  async load(db: Db, components: readonly Named[]): Promise<void> {
    const keys = [...new Set(components.map(feedKey))].filter((key) => !this.advisories.has(key));
    if (keys.length === 0) return;
    const rows = await db
      .selectFrom('advisories')
      .select([
        'component',
        'ranges',
        'patched_versions',
        'advisory_id',
        'title',
        'cve',
        'score',
        'link',
        'credits',
        'published_at',
      ])
      .where('component', 'in', keys)
      .where('generation', '=', this.generation)
      .execute();
    for (const key of keys) this.advisories.set(key, []);
    for (const { component, ranges, patched_versions, ...facts } of rows) {
      this.advisories.get(component)?.push({
        facts,
        ranges: JSON.parse(ranges) as VersionRange[],
        patched: JSON.parse(patched_versions) as string[],
      });
    }
  }

  knows(component: Named): boolean {
    return Boolean(this.advisories.get(feedKey(component))?.length);
  }

  match(component: Named, version: string): Match[] {
    const key = `${feedKey(component)}\n${version}`;
    const found =
      this.matches.get(key) ??
      (this.advisories.get(feedKey(component)) ?? []).flatMap((each) => matchOf(each, version));
    this.matches.set(key, found);
    return found;
  }
}
