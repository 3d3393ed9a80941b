import { expect, it } from 'vitest';
import { FAILURE_TITLES, failureTitle } from '../../../src/core/actions/failures.ts';
import { allActions } from '../../../src/core/actions/registry.ts';

it('has no failure title that no action shows', () => {
  expect(allActions.map(failureTitle)).toEqual(
    expect.arrayContaining(Object.values(FAILURE_TITLES)),
  );
});
