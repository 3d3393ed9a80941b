import { useEffect, useState, useSyncExternalStore } from 'react';
import type { Topic } from '../../src/core/api/operation.ts';
import type { Flow, FlowEvent } from '../../src/core/flows/flow.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import { followDetour } from './detours.ts';
import { refreshTopics } from './query-client.ts';
import { useSession } from './session.ts';

interface Running<State, Event> {
  readonly state: State;
  send(event: Event): void;
  quit(progress: 'save' | 'discard'): Promise<string>;
}

/** Runs a wizard for as long as its page is shown. `topics` are what it may have changed. */
export function useFlow<State, Event extends FlowEvent, Effect extends string>(
  flow: Flow<State, Event, Effect>,
  topics: readonly Topic[],
  drafts = true,
): Running<State, Event> {
  const { client } = useSession();
  const [runner] = useState(() => new FlowRunner(flow, { client, drafts, onError: followDetour }));
  useEffect(() => {
    void runner.open();
    return () => {
      runner.stop();
      void refreshTopics(topics);
    };
  }, [runner, topics]);
  return {
    state: useSyncExternalStore(runner.subscribe, runner.getState),
    send: (event) => void runner.send(event),
    quit: (progress) => runner.quit(progress),
  };
}
