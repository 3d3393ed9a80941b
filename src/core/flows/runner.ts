import { draftsApi } from '../api/drafts.ts';
import type { Client } from '../client/client.ts';
import { systemClock, type Clock } from '../rules/clock.ts';
import { QUIT_PROMPT, type Flow, type FlowEvent } from './flow.ts';

interface RunOptions {
  readonly client: Client;
  readonly clock?: Clock;
  /** Off for a command line, which has all its answers and must not touch a saved draft. */
  readonly drafts?: boolean;
  /** Hears of each failure, since one may mean that the session has ended. */
  readonly onError?: (error: unknown) => unknown;
}

function randomKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Runs one flow: holds its state, runs its effects and keeps its draft on the server. */
export class FlowRunner<State, Event extends FlowEvent, Effect extends string> {
  private state: State;
  private opening?: Promise<void>;
  private saving: Promise<void> = Promise.resolve();
  /** The draft that the server has, as JSON. */
  private saved?: string;
  private quitting = false;
  private readonly listeners = new Set<() => void>();
  private readonly leaving = new AbortController();

  constructor(
    private readonly flow: Flow<State, Event, Effect>,
    private readonly options: RunOptions,
  ) {
    this.state = flow.start(randomKey());
  }

  readonly getState = (): State => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Resumes the saved draft, if there is one. Calling it again does nothing more. */
  open(): Promise<void> {
    return (this.opening ??= this.resume());
  }

  /** Settles once the event, and every effect that follows from it, is through. */
  readonly send = async (event: Event): Promise<void> => {
    const { state, effect } = this.flow.transition(this.state, event);

    this.state = state;
    this.listeners.forEach((listener) => listener());
    if (effect && !this.leaving.signal.aborted) return this.send(await this.run(effect));
    // A draft that falls behind resumes at an earlier step, which is safe to repeat.
    if (event.type !== 'answer') await this.keepDraft().catch(() => undefined);
  };

  /** Gives the text that says what has become of the progress. */
  async quit(progress: 'save' | 'discard'): Promise<string> {
    const { flow, state } = this;
    this.quitting = true;
    try {
      if (progress === 'discard') await flow.withdraw?.(state, this.options.client);
      await this.store(progress === 'save' ? flow.toDraft(state) : undefined);
      this.stop();
    } catch (error) {
      this.quitting = false;
      throw error;
    }
    const kept = progress === 'discard' && flow.kept(state);
    return QUIT_PROMPT.after[progress] + (kept ? ` ${kept} stays.` : '');
  }

  /** Stops watching. Work that the server has begun goes on. */
  stop(): void {
    this.leaving.abort();
  }

  private async resume(): Promise<void> {
    try {
      if (this.options.drafts !== false) {
        const saved = await this.options.client.call(draftsApi.show, { flow: this.flow.id });
        this.state = this.flow.restore(saved.state) ?? this.state;
        this.saved = JSON.stringify(this.flow.toDraft(this.state));
      }
    } catch (error) {
      return this.send(this.failed(error));
    }
    await this.send(this.flow.opened);
  }

  private async run(effect: Effect): Promise<Event> {
    const { client, clock = systemClock } = this.options;
    const emit = (event: Event): void => void this.send(event);
    const context = { client, clock, emit, signal: this.leaving.signal };
    try {
      // Saved first, so that a wizard cut off in the middle of an effect resumes with its key.
      await this.keepDraft();
      return await this.flow.effects[effect](this.state, context);
    } catch (error) {
      return this.failed(error);
    }
  }

  private failed(error: unknown): Event {
    this.options.onError?.(error);
    return this.flow.failed(error);
  }

  private async keepDraft(): Promise<void> {
    const draft = this.flow.toDraft(this.state);
    const json = JSON.stringify(draft);
    // Until the server's draft has been read, ours must not take its place.
    if (this.quitting || this.saved === undefined || json === this.saved) return;
    await this.store(draft);
    this.saved = json;
  }

  /** Writes in order, so that a slow save cannot land after the deletion that followed it. */
  private store(state: Record<string, unknown> | undefined): Promise<void> {
    if (this.options.drafts === false) return Promise.resolve();
    const { client } = this.options;
    const flow = this.flow.id;
    const write = (): Promise<void> =>
      state
        ? client.call(draftsApi.save, { flow, state })
        : client.call(draftsApi.discard, { flow });
    return (this.saving = this.saving.then(write, write));
  }
}
