import { hasEnded } from '../../core/api/jobs.ts';
import { heldLeases } from '../db/leases.ts';
import { type Services, timestamp } from '../services.ts';
import type { JobDefinition } from './definition.ts';
import { type JobRecord, selectJobs, serverObstacle, UNFINISHED } from './queries.ts';

/** For each hosting server, whichever replicas run them. */
const AT_ONCE = { usual: 4, background: 2 };

export function leasesOf(job: JobRecord): [string, ...string[]] {
  const sites = JSON.parse(job.locks) as number[];
  return [`job ${job.id}`, ...sites.map((siteId) => `work on site ${siteId}`)];
}

export function isDue(services: Services, job: JobRecord): boolean {
  if (hasEnded(job) || job.run_after > timestamp(services)) return false;
  // A crashed job runs even without its server, finds it away, and goes back to "pending".
  return job.status !== 'pending' || serverObstacle(job) === null;
}

/** The jobs that could start now, oldest first. One that is "in progress" with no lease has lost its process. */
export async function runnableJobs(
  services: Services,
  definitions: readonly JobDefinition[],
): Promise<number[]> {
  const unfinished = selectJobs(services.db).where('jobs.status', 'in', UNFINISHED);
  const jobs = await unfinished.orderBy('jobs.id').execute();
  if (jobs.length === 0) return [];
  const spokenFor = await heldLeases(services);
  const places = new Map<string, number>();
  const takePlace = (job: JobRecord): boolean => {
    const lane = definitions.find(({ kind }) => kind === job.kind)?.background
      ? 'background'
      : 'usual';
    const key = `${lane} ${job.server_id}`;
    const taken = places.get(key) ?? 0;
    places.set(key, taken + 1);
    return taken < AT_ONCE[lane];
  };
  for (const job of jobs) if (spokenFor.has(leasesOf(job)[0])) takePlace(job);
  const runnable: number[] = [];
  for (const job of jobs) {
    const leases = leasesOf(job);
    const isFree = !leases.some((name) => spokenFor.has(name));
    // An earlier job that waits its turn for a site keeps later ones from passing it.
    for (const name of leases) spokenFor.add(name);
    if (isFree && isDue(services, job) && takePlace(job)) runnable.push(job.id);
  }
  return runnable;
}
