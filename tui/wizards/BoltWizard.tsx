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
import { checkoutText, payFacts } from '../../src/core/rules/billing.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import { Facts } from '../actions/Facts.tsx';
import { Form } from '../forms/Form.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { JobSteps } from '../kit/JobSteps.tsx';
import { Line, Paragraph, Title } from '../kit/Line.tsx';
import { useShell, type Shell } from '../shell.ts';
import { startWizard, type WizardProps } from './start-wizard.tsx';
import { Stepper } from './Stepper.tsx';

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
  if (state.checkout)
    return (
      <>
        <Paragraph tone="busy">{checkoutText(state.checkout)}</Paragraph>
        {payFacts(state.checkout).map(({ label, value }) => (
          <Paragraph key={label}>{`${label}: ${value}`}</Paragraph>
        ))}
      </>
    );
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
    <>
      {state.pending && <Paragraph tone="busy">{state.pending}</Paragraph>}
      <Facts facts={state.facts} onClose={close} />
    </>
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
  return (
    <>
      <Stepper
        steps={BOLT_STEPS.map((name) => BOLT_STEP_TEXTS[name].label)}
        current={BOLT_STEPS.indexOf(step)}
      />
      <Line />
      <Title>{boltHeading(state).title}</Title>
      <Paragraph dim>{step === 'url' ? BOLT_STEP_TEXTS.url.intro : boltSummary(state)}</Paragraph>
      <Line />
      <Body state={state} runner={runner} escape={escape} />
      {failure && <Paragraph tone="bad">{failure}</Paragraph>}
    </>
  );
}

export function startBoltWizard(shell: Shell): void {
  startWizard(shell, boltFlow, Steps);
}
