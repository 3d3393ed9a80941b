import { useState, type ReactNode } from 'react';
import type { Flow, FlowEvent } from '../../src/core/flows/flow.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import type { Shell } from '../shell.ts';
import { QuitPrompt } from './QuitPrompt.tsx';

export interface WizardProps<Runner> {
  readonly runner: Runner;
  onQuit(): void;
}

function Wizard({
  runner,
  steps,
}: {
  readonly runner: Parameters<typeof QuitPrompt>[0]['runner'];
  steps(onQuit: () => void): ReactNode;
}): ReactNode {
  const [quitting, setQuitting] = useState(false);
  if (quitting) return <QuitPrompt runner={runner} onCancel={() => setQuitting(false)} />;
  return steps(() => setQuitting(true));
}

/** Opens a flow in a dialog, with the question on quitting that all wizards share. */
export function startWizard<State, Event extends FlowEvent, Effect extends string>(
  shell: Shell,
  flow: Flow<State, Event, Effect>,
  Steps: (props: WizardProps<FlowRunner<State, Event, Effect>>) => ReactNode,
): void {
  const runner = new FlowRunner(flow, { client: shell.client, onError: shell.explain });
  shell.dialog(
    <Wizard
      key={flow.id}
      runner={runner}
      steps={(onQuit) => <Steps runner={runner} onQuit={onQuit} />}
    />,
  );
  void runner.open();
}
