import { phpWorkers } from './php.ts';
import type { PlanTerms } from './plans.ts';
import { UNLIMITED } from './units.ts';

/** What all of one site's processes may use together. -1 is no limit. */
export interface SiteLimits {
  /** In MB. */
  readonly memory: number;
  /** Percent of one core. */
  readonly cpu: number;
  readonly processes: number;
}

const USUAL_WORKERS = phpWorkers.shape.max.parse(undefined);

/** While PHP is swapped, each worker exists twice. */
const PER_WORKER = { memory: 32, processes: 2 };

/** In MB, for the master and the compiled scripts. */
const PHP_ITSELF = 128;

function raised(allowed: number, more: number, least: number): number {
  return allowed === UNLIMITED ? UNLIMITED : Math.max(allowed + more, least);
}

function extraWorkers(workers: number): number {
  return Math.max(0, workers - USUAL_WORKERS);
}

/** The plan's, with room for what staff have given the site, and never too little for PHP to run. */
export function siteLimitsOf(
  plan: PlanTerms,
  phpMemory = plan.phpMemoryLimit,
  workers = USUAL_WORKERS,
): SiteLimits {
  const extra = extraWorkers(workers);
  const moreMemory = Math.max(0, phpMemory - plan.phpMemoryLimit) + extra * PER_WORKER.memory;
  return {
    memory: raised(plan.siteMemory, moreMemory, phpMemory + PHP_ITSELF),
    cpu: raised(plan.siteCpu, 0, 10),
    processes: raised(plan.siteProcesses, extra * PER_WORKER.processes, 32),
  };
}

/** Each worker beyond the usual number needs a connection too. `workers` is by site. */
export function connectionLimitOf(plan: PlanTerms, workers: readonly number[]): number {
  const extra = workers.reduce((sum, count) => sum + extraWorkers(count), 0);
  return raised(plan.databaseConnections, extra, 1);
}

/** With more, a burst of visitors would be killed instead of waiting its turn. */
export function workersWithin(limits: SiteLimits, wanted: number): number {
  const fitting = (['memory', 'processes'] as const)
    .filter((name) => limits[name] !== UNLIMITED)
    .map((name) => Math.floor(limits[name] / PER_WORKER[name]));
  return Math.max(1, Math.min(wanted, ...fitting));
}
