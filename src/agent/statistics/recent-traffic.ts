import { TOP_MINUTES, type Busy, type TrafficCounts } from '../../core/api/cloud.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { addTraffic, busiest } from '../../core/rules/traffic.ts';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';

const SLICE = 10 * SECOND;

/** Bounds the memory. A name that is busy is among the first of nearly every slice. */
const NAMES_IN_A_SLICE = 2000;

type Kind = keyof AgentOutput<'top'>;
type Tally = Map<string, TrafficCounts>;

export type Visit = Record<Kind, string> & TrafficCounts;

const KINDS: readonly Kind[] = ['sites', 'addresses', 'userAgents'];

/** Who has asked for what in the last minutes. It is in memory alone. */
export class RecentTraffic {
  private readonly slices = new Map<number, Record<Kind, Tally>>();

  count(time: number, visit: Visit): void {
    const slice = this.sliceAt(Math.floor(time / SLICE));
    for (const kind of KINDS) {
      const tally = slice[kind];
      if (tally.has(visit[kind])) addTraffic(tally, visit[kind], visit);
      // A copy, since a part of a string keeps all of its log line in memory.
      else if (tally.size < NAMES_IN_A_SLICE)
        addTraffic(tally, Buffer.from(visit[kind]).toString(), visit);
    }
  }

  top({ minutes, limit }: AgentInput<'top'>, now = Date.now()): AgentOutput<'top'> {
    const recent = [...this.slices].filter(([at]) => (at + 1) * SLICE > now - minutes * MINUTE);
    const of = (kind: Kind): Busy[] =>
      busiest(
        recent.flatMap(([, slice]) => [...slice[kind]]),
        limit,
      );
    return { sites: of('sites'), addresses: of('addresses'), userAgents: of('userAgents') };
  }

  private sliceAt(at: number): Record<Kind, Tally> {
    const known = this.slices.get(at);
    if (known) return known;
    for (const old of this.slices.keys())
      if ((at - old) * SLICE > TOP_MINUTES * MINUTE) this.slices.delete(old);
    const slice = { sites: new Map(), addresses: new Map(), userAgents: new Map() };
    this.slices.set(at, slice);
    return slice;
  }
}
