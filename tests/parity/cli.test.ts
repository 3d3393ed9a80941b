import { expect, it } from 'vitest';
import { allActions } from '../../src/core/actions/registry.ts';
import { CASES } from './cases.ts';
import { throughCli } from './drivers.ts';
import { testActions } from './suite.ts';

it('every action has a case', () => {
  expect(Object.keys(CASES).sort()).toEqual(allActions.map(({ id }) => id).sort());
});

testActions(allActions, throughCli);
