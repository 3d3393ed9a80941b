import type { Busy, TrafficCounts } from '../api/cloud.ts';

export function addTraffic(
  tally: Map<string, TrafficCounts>,
  name: string,
  counts: TrafficCounts,
): void {
  const sums = tally.get(name) ?? { requests: 0, dynamic: 0, refused: 0, bytes: 0 };
  sums.requests += counts.requests;
  sums.dynamic += counts.dynamic;
  sums.refused += counts.refused;
  sums.bytes += counts.bytes;
  tally.set(name, sums);
}

/** Sums the counts of each name, and gives those with the most requests. */
export function busiest(
  entries: readonly (readonly [string, TrafficCounts])[],
  limit: number,
): Busy[] {
  const tally = new Map<string, TrafficCounts>();
  for (const [name, counts] of entries) addTraffic(tally, name, counts);
  return [...tally]
    .sort(([, a], [, b]) => b.requests - a.requests)
    .slice(0, limit)
    .map(([name, sums]) => ({ name, ...sums }));
}
