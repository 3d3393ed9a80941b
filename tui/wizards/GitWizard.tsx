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
import { hintOf } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Between } from '../kit/Page.tsx';
import { ValueList } from '../kit/ValueList.tsx';
import { useShell, type Shell } from '../shell.ts';
import { startWizard, type WizardProps } from './start-wizard.tsx';
import { WizardPage } from './WizardPage.tsx';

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
    { keys: ['enter'], label: hintOf(testGit.label), run: () => send({ type: 'next' }) },
    { keys: ['esc'], label: 'back', run: () => send({ type: 'back' }) },
    { keys: ['ctrl+x'], label: 'quit wizard', run: onQuit },
  ]);
  return (
    <Between below={[{ text: busy && 'Testing…', dim: true }]}>
      <ValueList values={git ? keyFacts(git) : []} level="dialog" />
    </Between>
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
  useKeys('dialog', [{ keys: ['enter', 'esc'], label: hintOf(FINISH), run: finish }]);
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
    <WizardPage
      steps={GIT_STEPS.map((name) => GIT_STEP_TEXTS[name].label)}
      current={GIT_STEPS.indexOf(state.step)}
      title={title}
      intro={intro}
      notes={[{ text: state.failure, tone: 'bad' }]}
    >
      {state.busy !== 'resume' && (
        <Body state={state} send={(event) => void runner.send(event)} onQuit={onQuit} />
      )}
    </WizardPage>
  );
}

export function startGitWizard(shell: Shell, siteId: number): void {
  startWizard(shell, gitFlow(siteId), GitSteps);
}
