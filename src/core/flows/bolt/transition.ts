import { boltsApi } from '../../api/bolts.ts';
import { ApiError, type FieldErrors } from '../../api/errors.ts';
import { fieldErrors } from '../../api/inputs.ts';
import { errorText } from '../../client/error-text.ts';
import { FREE_PLAN } from '../../rules/plan-texts.ts';
import type { Move } from '../flow.ts';
import {
  BOLT_STEPS,
  type BoltEffect,
  type BoltEvent,
  type BoltStep,
  type Offers,
  type BoltWizardState as State,
} from './state.ts';
import { boltInput, STEP_OF_FIELD } from './steps.ts';

type BoltMove = Move<State, BoltEffect>;

function begin(state: State, effect: BoltEffect): BoltMove {
  return { state: { ...state, busy: true, errors: {}, failure: undefined }, effect };
}

function stepBy(step: BoltStep, distance: number): BoltStep {
  return BOLT_STEPS[BOLT_STEPS.indexOf(step) + distance] ?? step;
}

/** Shows the errors on the earliest step that asks for one of their fields. */
function showErrors(state: State, errors: FieldErrors): State | undefined {
  const faulty = Object.keys(errors).map((field) => STEP_OF_FIELD[field]);
  const step = BOLT_STEPS.find((candidate) => faulty.includes(candidate));
  return step && { ...state, step, errors, busy: false };
}

function errorsUpToStep(state: State): FieldErrors {
  const reached = BOLT_STEPS.slice(0, BOLT_STEPS.indexOf(state.step) + 1);
  const errors = Object.entries(fieldErrors(boltsApi.create.input, boltInput(state)));
  return Object.fromEntries(
    errors.filter(([name]) => reached.some((s) => s === STEP_OF_FIELD[name])),
  );
}

function next(state: State): BoltMove {
  if (state.busy || !state.offers || state.step === 'finalizing' || state.step === 'done') {
    return { state };
  }
  const refused = showErrors(state, errorsUpToStep(state));
  if (refused) return { state: refused };
  if (state.step === 'url') return begin(state, 'check');
  if (state.step === 'basics' && state.answers.plan === FREE_PLAN)
    return begin(state, 'checkFreeLimit');
  if (state.step === 'installation') return begin({ ...state, step: 'finalizing' }, 'create');
  return { state: { ...state, step: stepBy(state.step, 1), errors: {} } };
}

export function canGoBack({ step, busy, created }: State): boolean {
  return !busy && !created && step !== 'url' && step !== 'done';
}

function loaded(state: State, offers: Offers): BoltMove {
  const answers = {
    ...state.answers,
    plan: state.answers.plan || (offers.plans[0]?.id ?? ''),
    location: state.answers.location || (offers.locations.find((l) => l.available)?.id ?? ''),
  };
  const ready = { ...state, offers, answers, busy: false };
  // The draft's key makes the server answer with the Bolt that it has already made, if it has.
  return state.step === 'finalizing' ? begin(ready, 'create') : { state: ready };
}

function retry(state: State): BoltMove {
  if (state.busy || state.failure === undefined) return { state };
  if (!state.offers) return begin(state, 'load');
  if (state.step !== 'finalizing') return next(state);
  if (!state.created) return begin(state, 'create');
  const jobStopped = state.job?.status === 'failed' || state.job?.status === 'canceled';
  return begin(state, jobStopped ? 'retryJob' : 'finish');
}

function failed(state: State, error: unknown): State {
  const onFields = error instanceof ApiError && !state.created && showErrors(state, error.fields);
  return onFields || { ...state, busy: false, checkout: undefined, failure: errorText(error) };
}

export function boltTransition(state: State, event: BoltEvent): BoltMove {
  switch (event.type) {
    case 'opened':
      return begin(state, 'load');
    case 'loaded':
      return loaded(
        event.boltIsGone ? { ...state, step: 'url', boltId: undefined } : state,
        event.offers,
      );
    case 'answer': {
      if (state.busy || state.created) return { state };
      const kept = Object.entries(state.errors).filter(([name]) => !(name in event.answers));
      const answers = { ...state.answers, ...event.answers };
      return { state: { ...state, answers, errors: Object.fromEntries(kept) } };
    }
    case 'next':
      return next(state);
    case 'back':
      return canGoBack(state)
        ? { state: { ...state, step: stepBy(state.step, -1), errors: {}, failure: undefined } }
        : { state };
    case 'checked':
      return { state: { ...state, step: 'basics', address: event.address, busy: false } };
    case 'planChecked':
      return { state: { ...state, step: 'location', busy: false } };
    case 'ordered':
      return begin({ ...state, checkout: event.checkout }, 'awaitPayment');
    case 'paid':
      return begin({ ...state, checkout: undefined }, 'create');
    case 'created':
      return begin({ ...state, created: event.created }, 'finish');
    case 'progress':
      return { state: { ...state, job: event.job } };
    case 'finished':
      return {
        state: { ...state, step: 'done', busy: false, facts: event.facts, pending: event.pending },
      };
    case 'retry':
      return retry(state);
    case 'failed':
      return { state: failed(state, event.error) };
  }
}
