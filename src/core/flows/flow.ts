import type { FlowId } from '../api/drafts.ts';
import type { FieldErrors } from '../api/errors.ts';
import type { Client } from '../client/client.ts';
import type { Clock } from '../rules/clock.ts';

export interface Move<State, Effect> {
  readonly state: State;
  readonly effect?: Effect;
}

interface Settling {
  readonly busy?: string;
  readonly failure?: string;
  readonly errors: FieldErrors;
}

/** A move with no effect. It ends the last one, and drops what that one or a refusal left on show. */
export function settle<State extends Settling>(
  state: State,
  changes: Partial<NoInfer<State>>,
): Move<State, never> {
  return { state: { ...state, busy: undefined, failure: undefined, errors: {}, ...changes } };
}

/** A move that is busy with an effect until the event that it gives is settled. */
export function begin<State extends Settling, Effect extends NonNullable<State['busy']>>(
  state: State,
  effect: Effect,
  changes: Partial<NoInfer<State>> = {},
): Move<State, Effect> {
  return { ...settle(state, { ...changes, busy: effect }), effect };
}

/** An `answer` is typing or choosing within a step. After any other event the draft is saved. */
export interface FlowEvent {
  readonly type: string;
}

export interface EffectContext<Event> {
  readonly client: Client;
  readonly clock: Clock;
  /** Aborts when the person leaves the wizard. */
  readonly signal: AbortSignal;
  /** Reports progress while the effect goes on. */
  readonly emit: (event: Event) => void;
}

/** A wizard: JSON state, a pure transition, and the effects that transitions ask for. */
export interface Flow<State, Event extends FlowEvent, Effect extends string> {
  readonly id: FlowId;
  /** `key` is unique to this run; effects send it so that a repeat creates nothing twice. */
  start(key: string): State;
  /** Gives the state of a saved draft, or nothing if it cannot be used. */
  restore(draft: unknown): State | undefined;
  /** What is worth saving. Nothing, once the wizard is through. */
  toDraft(state: State): Record<string, unknown> | undefined;
  /** The event that opens the wizard, new or resumed. */
  readonly opened: Event;
  failed(error: unknown): Event;
  transition(state: State, event: Event): Move<State, Effect>;
  readonly effects: Record<Effect, (state: State, context: EffectContext<Event>) => Promise<Event>>;
  /** Takes back what is still pending when the person quits and deletes their progress. */
  withdraw?(state: State, client: Client): Promise<unknown>;
  /** Names what has been made by now, and stays even then. */
  kept(state: State): string | undefined;
}

export const QUIT_PROMPT = {
  question: 'Save your progress?',
  discard: 'Quit and delete progress',
  save: 'Save and quit',
  after: {
    save: 'Your progress is saved. Start the wizard again to go on.',
    discard: 'Your progress has been deleted.',
  },
};
