import { useSyncExternalStore, type ReactNode } from 'react';
import { domainFlow } from '../../src/core/flows/domain/flow.ts';
import {
  DOMAIN_STEPS,
  type DomainEffect,
  type DomainEvent,
  type DomainWizardState,
} from '../../src/core/flows/domain/state.ts';
import {
  DOMAIN_STEP_TEXTS,
  DOMAIN_TEXTS,
  domainFailure,
  domainIntro,
  domainQuestion,
  domainTitle,
} from '../../src/core/flows/domain/texts.ts';
import { canGoBack, canRetry } from '../../src/core/flows/domain/transition.ts';
import type { FlowRunner } from '../../src/core/flows/runner.ts';
import { hintOf } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Choices } from '../kit/Menu.tsx';
import type { Shell } from '../shell.ts';
import { DOMAIN_STEP_BODIES } from './domain-steps.tsx';
import { startWizard, type WizardProps } from './start-wizard.tsx';
import { WizardPage } from './WizardPage.tsx';

type Runner = FlowRunner<DomainWizardState, DomainEvent, DomainEffect>;

function DomainSteps({ runner, onQuit }: WizardProps<Runner>): ReactNode {
  const state = useSyncExternalStore(runner.subscribe, runner.getState);
  const { step } = state;
  const send = (event: DomainEvent): void => void runner.send(event);
  const [question, failure] = [domainQuestion(state), domainFailure(state)];
  const isOpening = state.busy === 'resume' || state.failed === 'resume';
  const quit = { label: 'quit wizard', run: onQuit };
  const back = question
    ? { label: 'cancel', run: () => send({ type: 'cancel' }) }
    : canGoBack(state) && { label: 'back', run: () => send({ type: 'back' }) };
  const isOpen = step !== 'creation_complete';
  useKeys('dialog', [
    canRetry(state) &&
      step !== 'domain_needed' && {
        keys: ['r'],
        label: hintOf(DOMAIN_TEXTS.retry),
        run: () => send({ type: 'retry' }),
      },
    (back || isOpen) && { keys: ['esc'], ...(back || quit) },
    isOpen && { keys: ['ctrl+x'], ...quit, quiet: back ? undefined : true },
  ]);
  const Body = DOMAIN_STEP_BODIES[step];
  return (
    <WizardPage
      steps={DOMAIN_STEPS.map((name) => DOMAIN_STEP_TEXTS[name].label)}
      current={DOMAIN_STEPS.indexOf(step)}
      title={question?.title ?? domainTitle(state)}
      intro={question?.text ?? domainIntro(state)}
      notes={[{ text: failure, tone: 'bad' }]}
    >
      {question ? (
        <Choices
          items={[
            { label: question.yes, run: () => send({ type: 'confirm' }) },
            { label: question.no, run: () => send({ type: 'cancel' }) },
          ]}
        />
      ) : (
        !isOpening && <Body state={state} send={send} escape={quit} />
      )}
    </WizardPage>
  );
}

export function startDomainWizard(shell: Shell, siteId: number): void {
  startWizard(shell, domainFlow(siteId), DomainSteps);
}
