import { useSyncExternalStore, type ReactNode } from 'react';
import { commandLine } from '../../src/core/actions/command-line.ts';
import { connectGit, hookFacts, keyFacts, testGit } from '../../src/core/actions/git.ts';
import { gitFlow } from '../../src/core/flows/git/flow.ts';
import {
  FINISH,
  GIT_FIELDS,
  GIT_STEP_TEXTS,
  GIT_STEPS,
  type GitEffect,
  type GitEvent,
  type GitStep,
  type GitWizardState,
} from '../../src/core/flows/git/state.ts';
import type { FlowRunner } from '../../src/core/flows/runner.ts';
import { Form } from '../forms/Form.tsx';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph, Title } from '../kit/Line.tsx';
import { ValueList } from '../kit/ValueList.tsx';
import { useShell, type Shell } from '../shell.ts';
import { Stepper } from './Stepper.tsx';
import { startWizard, type WizardProps } from './start-wizard.tsx';

type Runner = FlowRunner<GitWizardState, GitEvent, GitEffect>;

interface StepProps {
  readonly state: GitWizardState;
  send(event: GitEvent): void;
  onQuit(): void;
}

function Details({ state, send, onQuit }: StepProps): ReactNode {
  return (
    <Form
      fields={GIT_FIELDS}
      values={{ ...state }}
      errors={state.errors}
      submit={{ label: 'next step', run: () => send({ type: 'next' }) }}
      cancel={{ label: 'quit wizard', run: onQuit }}
      onChange={(field, value) => send({ type: 'answer', answers: { [field]: value } })}
    />
  );
}

function DeployKey({ state: { git, busy }, send, onQuit }: StepProps): ReactNode {
  useKeys('dialog', [
    { keys: ['enter'], label: testGit.label.toLowerCase(), run: () => send({ type: 'next' }) },
    { keys: ['esc'], label: 'back', run: () => send({ type: 'back' }) },
    { keys: ['ctrl+x'], label: 'quit wizard', run: onQuit },
  ]);
  return (
    <>
      <ValueList values={git ? keyFacts(git) : []} level="dialog" />
      {busy && <Paragraph dim>Testing…</Paragraph>}
    </>
  );
}

function Completing({ state: { git, siteId } }: StepProps): ReactNode {
  const shell = useShell();
  const finish = (): void => {
    shell.dialog();
    shell.refresh();
    shell.say({
      text: `${GIT_STEP_TEXTS.completing.title}.`,
      tone: 'good',
      command: commandLine({ ...connectGit, fields: GIT_FIELDS }, `${siteId}`, { ...git }),
    });
  };
  useKeys('dialog', [{ keys: ['enter', 'esc'], label: FINISH.toLowerCase(), run: finish }]);
  return <ValueList values={git ? hookFacts(git) : []} level="dialog" />;
}

const BODIES: Record<GitStep, (props: StepProps) => ReactNode> = {
  connect_repository: Details,
  deploy_key: DeployKey,
  completing: Completing,
};

function GitSteps({ runner, onQuit }: WizardProps<Runner>): ReactNode {
  const state = useSyncExternalStore(runner.subscribe, runner.getState);
  const [Body, { title, intro }] = [BODIES[state.step], GIT_STEP_TEXTS[state.step]];
  return (
    <>
      <Stepper
        steps={GIT_STEPS.map((name) => GIT_STEP_TEXTS[name].label)}
        current={GIT_STEPS.indexOf(state.step)}
      />
      <Line />
      <Title>{title}</Title>
      <Paragraph dim>{intro}</Paragraph>
      <Line />
      {state.busy !== 'resume' && (
        <Body state={state} send={(event) => void runner.send(event)} onQuit={onQuit} />
      )}
      {state.failure && <Paragraph tone="bad">{state.failure}</Paragraph>}
    </>
  );
}

export function startGitWizard(shell: Shell, siteId: number): void {
  startWizard(shell, gitFlow(siteId), GitSteps);
}
