import { useSyncExternalStore, type ReactNode } from 'react';
import { importSite, MOVING_STEPS } from '../../src/core/actions/moving.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { boltFlow } from '../../src/core/flows/bolt/flow.ts';
import {
  BOLT_STEPS,
  type BoltEffect,
  type BoltEvent,
  type BoltWizardState,
} from '../../src/core/flows/bolt/state.ts';
import {
  BOLT_STEP_TEXTS,
  boltCommandLine,
  boltHeading,
  boltStepFields,
  boltSummary,
} from '../../src/core/flows/bolt/steps.ts';
import { canGoBack } from '../../src/core/flows/bolt/transition.ts';
import type { FlowRunner } from '../../src/core/flows/runner.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import { Facts } from '../actions/Facts.tsx';
import { Form } from '../forms/Form.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { JobSteps } from '../kit/JobSteps.tsx';
import { Paragraph } from '../kit/Line.tsx';
import { Between } from '../kit/Page.tsx';
import { useShell, type Shell } from '../shell.ts';
import { WaysToPay } from './Payment.tsx';
import { startWizard, type WizardProps } from './start-wizard.tsx';
import { WizardPage } from './WizardPage.tsx';

type Runner = FlowRunner<BoltWizardState, BoltEvent, BoltEffect>;

interface StepProps {
  readonly state: BoltWizardState;
  readonly runner: Runner;
  readonly escape: Omit<Binding, 'keys'>;
}

function Questions({ state, runner, escape }: StepProps): ReactNode {
  const { client } = useShell();
  return (
    <Form
      key={state.step}
      fields={boltStepFields(state, client.asStaff)}
      values={state.answers}
      errors={state.errors}
      submit={{
        label: state.step === 'installation' ? 'create Bolt' : 'next step',
        run: () => void runner.send({ type: 'next' }),
      }}
      cancel={escape}
      onChange={(name, value) => void runner.send({ type: 'answer', answers: { [name]: value } })}
    />
  );
}

function Waiting({ state, runner, escape }: StepProps): ReactNode {
  useKeys('dialog', [
    state.failure !== undefined && {
      keys: ['r'],
      label: 'retry',
      run: () => void runner.send({ type: 'retry' }),
    },
    { keys: ['esc'], ...escape },
  ]);
  if (state.checkout) return <WaysToPay checkout={state.checkout} />;
  return (state.busy || state.job) && <JobSteps job={state.job} />;
}

function MovingSteps({ siteId, onClose }: { readonly siteId: number; onClose(): void }): ReactNode {
  const shell = useShell();
  const upload = (): void => {
    onClose();
    shell.client.call(sitesApi.show, { siteId }).then(
      (site) => startAction(shell, importSite, site),
      (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
    );
  };
  useKeys('dialog', [
    { keys: ['enter'], label: 'upload your site', run: upload },
    { keys: ['esc'], label: 'later', run: onClose },
  ]);
  return MOVING_STEPS.map((step, at) => <Paragraph key={step}>{`${at + 1}. ${step}`}</Paragraph>);
}

function Done({ state }: StepProps): ReactNode {
  const shell = useShell();
  const close = (): void => {
    shell.dialog();
    shell.say({
      text: `${state.answers.name.trim()} has been created.`,
      tone: 'good',
      command: boltCommandLine(state),
    });
  };
  const siteId = state.created?.siteId;
  if (state.answers.install === 'move' && siteId && !state.pending)
    return <MovingSteps siteId={siteId} onClose={close} />;
  return (
    <Between above={[{ text: state.pending, tone: 'busy' }]}>
      <Facts facts={state.facts} onClose={close} />
    </Between>
  );
}

function Steps({ runner, onQuit }: WizardProps<Runner>): ReactNode {
  const state = useSyncExternalStore(runner.subscribe, runner.getState);
  const { step, offers, failure } = state;
  const quit = { label: 'quit wizard', run: onQuit };
  const escape = canGoBack(state)
    ? { label: 'back', run: () => void runner.send({ type: 'back' }) }
    : quit;
  useKeys('dialog', [step !== 'done' && escape !== quit && { keys: ['ctrl+x'], ...quit }]);
  const Body = step === 'done' ? Done : step === 'finalizing' || !offers ? Waiting : Questions;
  const { title, intro } = boltHeading(state);
  const isDue = state.checkout?.status === 'open';
  return (
    <WizardPage
      steps={BOLT_STEPS.map((name) => BOLT_STEP_TEXTS[name].label)}
      current={BOLT_STEPS.indexOf(step)}
      title={title}
      intro={step === 'url' ? intro : boltSummary(state)}
      notes={[
        { text: isDue && intro, dim: true },
        { text: failure, tone: 'bad' },
      ]}
    >
      <Body state={state} runner={runner} escape={escape} />
    </WizardPage>
  );
}

export function startBoltWizard(shell: Shell): void {
  startWizard(shell, boltFlow, Steps);
}
