import { expect, it } from 'vitest';
import { planTerms } from '../../../src/core/rules/plans.ts';
import {
  connectionLimitOf,
  siteLimitsOf,
  workersWithin,
} from '../../../src/core/rules/site-limits.ts';
import { DEFAULT_PLANS } from '../../../src/platform/default-plans.ts';

const plan = (siteMemory, siteCpu, siteProcesses, databaseConnections) =>
  planTerms.parse({
    id: 'a',
    name: 'A',
    sites: 1,
    siteMemory,
    siteCpu,
    siteProcesses,
    databaseConnections,
  });

it('what staff give a site is added to its limits', () => {
  const terms = plan(1536, 100, 128, 64);
  expect(siteLimitsOf(terms, 128, 10)).toEqual({ memory: 1536, cpu: 100, processes: 128 });
  const raised = siteLimitsOf(terms, 256 + 512, 96);
  expect(raised).toEqual({ memory: 1536 + 512 + 48 * 32, cpu: 100, processes: 224 });
  expect(workersWithin(raised, 96)).toBe(96);
  expect(connectionLimitOf(terms, [96, 10, 50])).toBe(64 + 48 + 2);
});

it('a plan that allows too little still lets PHP run, with fewer workers', () => {
  const least = siteLimitsOf(plan(0, 0, 0, 0));
  expect(least).toEqual({ memory: 384, cpu: 10, processes: 32 });
  expect(workersWithin(least, 48)).toBe(12);
  expect(connectionLimitOf(plan(0, 0, 0, 0), [48])).toBe(1);
});

it('no limit stays none', () => {
  expect(siteLimitsOf(plan(), 4096, 200)).toEqual({ memory: -1, cpu: -1, processes: -1 });
  expect(connectionLimitOf(plan(), [200])).toBe(-1);
});

it.each(DEFAULT_PLANS)('$name has room for the usual workers', (terms) => {
  expect(workersWithin(siteLimitsOf(planTerms.parse(terms)), 48)).toBe(48);
});
