import { expect, it } from 'vitest';
import { FAILURE_TITLES, failureTitle } from '../../../src/core/actions/failures.ts';
import { checkValues, initialValues } from '../../../src/core/actions/form.ts';
import { allActions } from '../../../src/core/actions/registry.ts';

it('speaks of no id to someone who has picked nothing from a list', () => {
  const messages = allActions.flatMap((action) => {
    const errors = checkValues(action, undefined, initialValues(action));
    return action.fields.flatMap(({ kind, name }) => (kind === 'pick' && errors[name]) || []);
  });
  expect(messages).toContain('Please select site');
  expect(messages.filter((message) => /\bid\b/.test(message))).toEqual([]);
});

it('has no failure title that no action shows', () => {
  expect(allActions.map(failureTitle)).toEqual(
    expect.arrayContaining(Object.values(FAILURE_TITLES)),
  );
});
