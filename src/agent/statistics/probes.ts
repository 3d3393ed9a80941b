import { rm } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, SECOND } from '../../core/rules/dates.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';
import { localAddress } from '../addresses.ts';
import type { Machine } from '../machine.ts';
import { PROBE_PATH } from '../origin/config.ts';
import type { Stack } from '../stack.ts';

/**
 * A probe follows the end of the last, or this many milliseconds after its start. Many at once would
 * leave the cache with a megabyte for each, and strictly one at a time would be slow in an outage.
 */
const HEAD_START = 50;

function answers({ settings }: Machine, spec: SiteSpec): Promise<boolean> {
  return new Promise((resolve) => {
    const target = {
      host: localAddress(settings.host),
      port: settings.httpPort,
      path: PROBE_PATH,
      headers: { host: spec.internalDomain },
    };
    request({ ...target, agent: false, signal: AbortSignal.timeout(5 * SECOND) }, (response) =>
      resolve(response.resume().statusCode === 204),
    )
      .on('error', () => resolve(false))
      .end();
  });
}

function lastRoundPath({ layout }: Machine): string {
  return join(layout.state, 'probed');
}

/** Asks for each site as a visitor would, through the edge and the cache to its web root. */
export async function probeSites({
  machine,
  edge,
  php,
  counters,
  failedProbes,
  pauses,
}: Stack): Promise<void> {
  // Not those that are still being set up, which would start their life with an outage.
  const all = edge.routedSites().filter((spec) => !spec.suspended && !pauses.has(spec));
  const probe = async (spec: SiteSpec): Promise<void> => {
    const isUp = (await answers(machine, spec)) && !php.unwakeable.has(spec.id);
    counters.count(spec.id, Date.now(), { probes: 1, probes_up: Number(isUp) });
    if (isUp) failedProbes.delete(spec.id);
    else failedProbes.set(spec.id, (failedProbes.get(spec.id) ?? 0) + 1);
  };
  const begun: Promise<void>[] = [];
  for (const spec of all) {
    begun.push(probe(spec));
    await Promise.race([begun.at(-1), sleep(HEAD_START)]);
  }
  await Promise.all(begun);
  await writeWhole(lastRoundPath(machine), `${Date.now()}`, PRIVATE_FILE);
}

/** One failed probe may have met a restart, so it takes two in a row. */
export function downSites({ failedProbes, sites }: Stack): number[] {
  const isServed = (id: number): boolean =>
    sites.get(id) !== undefined && !sites.get(id)?.suspended;
  return [...failedProbes].flatMap(([id, count]) => (count >= 2 && isServed(id) ? id : []));
}

/** For a start that found the edge stopped: no probe was made meanwhile, and each would have failed. */
export async function countDowntime({ machine, sites, counters }: Stack): Promise<void> {
  const now = Date.now();
  const from = Math.max(
    Number((await readIfExists(lastRoundPath(machine))) ?? now),
    now - 30 * DAY,
  );
  for (let time = from; time < now; time += DAY) {
    const probes = Math.floor(Math.min(DAY, now - time) / (machine.settings.probeSeconds * SECOND));
    for (const { id } of probes > 0 ? sites.all() : []) counters.count(id, time, { probes });
  }
  await rm(lastRoundPath(machine), { force: true });
}
