import { expect } from 'vitest';
import { DRIFTED } from '../../../src/core/api/cloud.ts';
import { api } from '../../../src/core/api/registry.ts';
import { watchJob } from '../../../src/core/client/jobs.ts';
import { eventually } from './victim.ts';

export function expectNoJobHangs({ rows }) {
  const unfinished = () => rows(api.jobs.list, { status: 'unfinished' });
  return eventually(unfinished, 'jobs that hang').toEqual([]);
}

/** A removal that has failed says so, and its owner orders it again. */
export async function finishRemovals(facts, clients) {
  for (const fact of facts.filter(({ halfRemoved }) => halfRemoved)) {
    if (!fact.removes(fact.next(await fact.recorded()))) continue;
    expect(await clients.change(fact)).toMatchObject({ result: 'acknowledged' });
  }
}

async function problemOf(fact) {
  const recorded = await fact.recorded();
  const served = await fact.served().catch((error) => error.message);
  if (served !== recorded)
    return fact.problem(`the records have ${recorded}, and the machine ${served}`);
  const problem = fact.problemWith(recorded);
  if (!problem) fact.possible = new Set([recorded]);
  return problem;
}

/** The records hold what the clients were told, and the daemons serve what the records hold. */
export async function expectAllThere(facts) {
  for (const fact of facts) await eventually(() => problemOf(fact)).toBeUndefined();
}

export async function expectNoDrift({ platform, call }) {
  const { id } = await call(api.cloud.rebuild);
  const { status, error, log } = await watchJob(platform.admin.client, id);
  const drift = log.map(({ line }) => line).filter((line) => line.startsWith(DRIFTED));
  expect({ status, error, drift }).toEqual({ status: 'completed', error: null, drift: [] });
}
