import { useEffect, useSyncExternalStore, type ReactNode } from 'react';
import { commandLine } from '../../src/core/actions/command-line.ts';
import { copiedText, copySite } from '../../src/core/actions/copies.ts';
import { blockedReason } from '../../src/core/actions/form.ts';
import { planSentences, planWarnings } from '../../src/core/actions/overwrite.ts';
import type { Site } from '../../src/core/api/sites.ts';
import { copyFlow } from '../../src/core/flows/copy/flow.ts';
import {
  COPY_STEP_TEXTS,
  COPY_STEPS,
  copyFields,
  copyInputOf,
  START_COPY,
  type CopyEffect,
  type CopyEvent,
  type CopyState,
} from '../../src/core/flows/copy/state.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import type { Tone } from '../../src/core/views/view.ts';
import { Form } from '../forms/Form.tsx';
import { hintOf } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Steps } from '../kit/JobSteps.tsx';
import { Line, Paragraph } from '../kit/Line.tsx';
import { ValueList, type LabelledValue } from '../kit/ValueList.tsx';
import { useShell, type Shell } from '../shell.ts';
import { startWizard, type WizardProps } from './start-wizard.tsx';
import { WizardPage } from './WizardPage.tsx';

type Runner = FlowRunner<CopyState, CopyEvent, CopyEffect>;

interface StepProps {
  readonly state: CopyState;
  send(event: CopyEvent): void;
  onQuit(): void;
}

function Questions({ state, send, onQuit }: StepProps): ReactNode {
  return (
    <Form
      key={state.step}
      fields={copyFields(state)}
      values={{ ...state }}
      errors={state.errors}
      submitsAnywhere={state.step === 'settings'}
      submit={{ label: 'next step', run: () => send({ type: 'next' }) }}
      cancel={
        state.step === 'target'
          ? { label: 'quit wizard', run: onQuit }
          : { label: 'back', run: () => send({ type: 'back' }) }
      }
      onChange={(field, value) => send({ type: 'answer', answers: { [field]: value } })}
    />
  );
}

function prose(sentences: readonly string[], tone?: Tone): LabelledValue {
  return { label: '', value: sentences.join(' '), tone };
}

function Review({ state: { plan }, send, onQuit }: StepProps): ReactNode {
  useKeys('dialog', [
    plan?.valid && {
      keys: ['y'],
      label: hintOf(START_COPY),
      run: () => send({ type: 'next' }),
    },
    { keys: ['esc'], label: 'back', run: () => send({ type: 'back' }) },
    { keys: ['ctrl+x'], label: 'quit wizard', run: onQuit },
  ]);
  if (!plan) return null;
  const values = plan.valid
    ? [prose(planSentences(plan)), prose([]), prose(planWarnings(plan), 'busy')]
    : [
        prose(
          plan.problems.map(({ message }) => message),
          'bad',
        ),
      ];
  return <ValueList values={values} level="dialog" />;
}

function Progress({ state }: StepProps): ReactNode {
  const shell = useShell();
  const { copy } = state;
  const isDone = copy?.status === 'COMPLETED';
  const finish = (): void => {
    shell.dialog();
    shell.refresh();
    if (isDone)
      shell.say({
        text: copiedText(copy),
        tone: 'good',
        command: commandLine(copySite, `${state.siteId}`, copyInputOf(state)),
      });
  };
  useKeys('dialog', [
    { keys: ['enter', 'esc'], label: state.busy ? 'leave it running' : 'close', run: finish },
  ]);
  return (
    <>
      <Steps steps={copy?.steps ?? []} />
      <Line />
      {isDone && <Paragraph tone="good">{copiedText(copy)}</Paragraph>}
    </>
  );
}

function CopySteps({ runner, onQuit }: WizardProps<Runner>): ReactNode {
  const state = useSyncExternalStore(runner.subscribe, runner.getState);
  const { step, busy, failure } = state;
  const Body = step === 'progress' ? Progress : step === 'review' ? Review : Questions;
  useEffect(() => (step === 'progress' ? () => runner.stop() : undefined), [runner, step]);
  const { title, intro } = COPY_STEP_TEXTS[step];
  const hasEnded = step === 'progress' && !busy;
  return (
    <WizardPage
      steps={COPY_STEPS.map((name) => COPY_STEP_TEXTS[name].label)}
      current={COPY_STEPS.indexOf(step)}
      title={title}
      intro={!hasEnded && intro}
      notes={[
        { text: busy && step !== 'progress' && 'Checking…', dim: true },
        { text: failure, tone: 'bad' },
      ]}
    >
      {busy !== 'resume' && (
        <Body state={state} send={(event) => void runner.send(event)} onQuit={onQuit} />
      )}
    </WizardPage>
  );
}

export function startCopyWizard(shell: Shell, site: Site): void {
  const blocked = blockedReason(copySite, site);
  if (blocked) shell.say({ text: blocked, tone: 'bad' });
  else startWizard(shell, copyFlow(site.id), CopySteps);
}
