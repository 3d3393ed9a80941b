import type { Choice } from '../../actions/action.ts';
import { COPY_FAILED } from '../../actions/copies.ts';
import { copiesApi, COPY_PARTS } from '../../api/copies.ts';
import type { FieldErrors } from '../../api/errors.ts';
import { fieldErrors } from '../../api/inputs.ts';
import { errorText } from '../../client/error-text.ts';
import { NOT_ONTO_ITSELF, NOTHING_CHOSEN } from '../../rules/overwrite.ts';
import { begin, settle, type Move } from '../flow.ts';
import {
  copyFields,
  copyInputOf,
  NEW_DATABASE,
  type CopyEffect,
  type CopyEvent,
  type CopyState,
  type DatabaseOffer,
} from './state.ts';

type CopyMove = Move<CopyState, CopyEffect>;

/** Those of the fields that this step shows. */
function errorsIn(state: CopyState): FieldErrors {
  if (state.step === 'target' && state.targetId === `${state.siteId}`)
    return { targetId: NOT_ONTO_ITSELF };
  if (state.step === 'settings' && !COPY_PARTS.some((part) => state[part]))
    return { files: NOTHING_CHOSEN };
  const all = Object.entries(fieldErrors(copiesApi.start.input, copyInputOf(state)));
  return Object.fromEntries(
    all.filter(([name]) => copyFields(state).some((field) => field.name === name)),
  );
}

function next(state: CopyState): CopyMove {
  const errors = errorsIn(state);
  if (Object.keys(errors).length > 0) return settle(state, { errors });
  if (state.step === 'target') return settle(state, { step: 'settings' });
  if (state.step === 'review') return state.plan?.valid ? begin(state, 'start') : { state };
  return begin(state, state.step === 'settings' && state.database ? 'load' : 'validate');
}

function back(state: CopyState): CopyMove {
  if (state.step === 'review' && state.database) return begin(state, 'load');
  return settle(state, {
    step: state.step === 'settings' || state.step === 'target' ? 'target' : 'settings',
  });
}

/** Earlier answers stay, if they are still on offer. */
function loaded(state: CopyState, offer: DatabaseOffer): CopyMove {
  if (offer.sources.length === 0)
    return settle(state, { step: 'settings', errors: { database: 'This site uses no database.' } });
  const isOffered = (choices: readonly Choice[], id: string): boolean =>
    choices.some(({ value }) => value === id);
  const stands =
    isOffered(offer.sources, state.sourceDatabaseId) &&
    (state.targetDatabaseId === NEW_DATABASE || isOffered(offer.targets, state.targetDatabaseId));
  return settle(state, { ...(!stands && offer.usual), offer, step: 'databases' });
}

/** The sites may have changed since the draft was saved. */
function opened(state: CopyState): CopyMove {
  if (state.step === 'databases') return begin(state, 'load', { step: 'settings' });
  return state.step === 'review'
    ? begin(state, 'validate', { step: 'settings' })
    : settle(state, {});
}

export function copyTransition(state: CopyState, event: CopyEvent): CopyMove {
  const isOpen = !state.busy && state.step !== 'progress';
  switch (event.type) {
    case 'opened':
      return opened(state);
    case 'answer':
      return isOpen ? settle(state, event.answers) : { state };
    case 'next':
      return isOpen ? next(state) : { state };
    case 'back':
      return isOpen ? back(state) : { state };
    case 'loaded':
      return loaded(state, event.offer);
    case 'validated':
      return settle(state, { step: 'review', plan: event.plan });
    case 'started':
      return begin(state, 'watch', { step: 'progress', copy: event.copy });
    case 'progress':
      return { state: { ...state, copy: event.copy } };
    case 'ended':
      return settle(state, {
        copy: event.copy,
        failure: event.copy.error === null ? undefined : `${COPY_FAILED} ${event.copy.error}`,
      });
    case 'failed':
      return settle(state, { failure: errorText(event.error) });
  }
}
