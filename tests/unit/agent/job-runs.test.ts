import { expect, test } from 'vitest';
import { JobRuns } from '../../../src/agent/job-runs.ts';

test("a job's later run waits until the earlier one's call has ended, and the earlier one is then refused", async () => {
  const runs = new JobRuns();
  const events = [];
  const ends = {};
  const call = (name, trace) =>
    runs.admit(
      trace,
      () => events.push(`stop ${name}`),
      () => new Promise((resolve) => events.push(`begin ${name}`) && (ends[name] = resolve)),
    );
  const settle = () => new Promise((resolve) => setImmediate(resolve));
  const calls = [call('first', { jobId: 1, run: 1 }), call('neighbour', { jobId: 2, run: 1 })];
  await settle();
  calls.push(call('second', { jobId: 1, run: 2 }));
  await settle();
  expect(events).toEqual(['begin first', 'begin neighbour', 'stop first']);
  await expect(call('late', { jobId: 1, run: 1 })).rejects.toThrow('taken this job over');
  ends.first();
  await settle();
  expect(events.slice(3)).toEqual(['begin second']);
  ends.second();
  ends.neighbour();
  await Promise.all(calls);
});
