import type { Action, Identified } from '../../src/core/actions/action.ts';
import { blockedReason } from '../../src/core/actions/form.ts';
import { NOT_WHILE_ACTING } from '../../src/core/rules/accounts.ts';
import { actedFor } from '../data/acting.ts';

/** Why an action cannot be chosen here: for the row's sake, or because only the customer may. */
export function whyBlocked(action: Action, row: Identified | undefined): string | undefined {
  const { access } = action.operation;
  const isPersonal = access.for === 'account' && access.inPerson;
  return actedFor && isPersonal ? NOT_WHILE_ACTING : blockedReason(action, row);
}
