import type { ReactNode } from 'react';
import { boltsApi } from '../../../src/core/api/bolts.ts';
import { boltFlow } from '../../../src/core/flows/bolt/flow.ts';
import {
  BOLT_STEPS,
  type BoltEvent,
  type BoltWizardState,
} from '../../../src/core/flows/bolt/state.ts';
import {
  boltHeading,
  BOLT_STEP_TEXTS,
  boltStepFields,
  boltSummary,
} from '../../../src/core/flows/bolt/steps.ts';
import { canGoBack } from '../../../src/core/flows/bolt/transition.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { Facts } from '../../actions/Facts.tsx';
import { useSession } from '../../data/session.ts';
import { useFlow } from '../../data/use-flow.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { JobSteps } from '../../kit/JobSteps.tsx';
import { Loading } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { useDocumentTitle } from '../../kit/Page.tsx';
import { StepForm, StepHeading, WizardLayout } from '../../layouts/WizardLayout.tsx';
import { CheckoutPanel } from '../billing/CheckoutPanel.tsx';
import { MovingSteps } from '../sites/MovingSteps.tsx';

interface StepProps {
  readonly state: BoltWizardState;
  send(event: BoltEvent): void;
}

function Previous({ state, send }: StepProps): ReactNode {
  return canGoBack(state) && <Button onClick={() => send({ type: 'back' })}>Previous</Button>;
}

function Questions({ state, send }: StepProps): ReactNode {
  const { client } = useSession();
  const { step, answers, errors, busy } = state;
  return (
    <StepForm key={step} send={send}>
      {boltStepFields(state, client.asStaff).map((field, index) => (
        <FieldControl
          key={field.name}
          field={field}
          value={answers[field.name]}
          error={errors[field.name]}
          autoFocus={index === 0}
          onChange={(value) => send({ type: 'answer', answers: { [field.name]: value } })}
        />
      ))}
      <ButtonRow>
        <Previous state={state} send={send} />
        <Button type="submit" look="primary" busy={busy}>
          {step === 'installation' ? 'Create Bolt' : 'Next'}
        </Button>
      </ButtonRow>
    </StepForm>
  );
}

function Waiting({ state, send }: StepProps): ReactNode {
  if (state.checkout) return <CheckoutPanel invoiceId={state.checkout.id} />;
  return (
    <>
      {state.job ? <JobSteps job={state.job} /> : state.busy && <Loading />}
      <ButtonRow>
        <Previous state={state} send={send} />
      </ButtonRow>
    </>
  );
}

function Done({ state: { created, facts, pending, answers } }: StepProps): ReactNode {
  const { boltId = 0, siteId } = created ?? {};
  if (answers.install === 'move' && siteId)
    return (
      <>
        <Notice>{pending}</Notice>
        <MovingSteps />
        <ButtonRow>
          <ButtonLink replace look="primary" to={webPaths.moving(boltId, siteId)}>
            Upload your site
          </ButtonLink>
        </ButtonRow>
      </>
    );
  return (
    <>
      <Notice>{pending}</Notice>
      {facts.length > 0 && <Facts facts={facts} />}
      <ButtonRow>
        <ButtonLink
          replace
          look="primary"
          to={siteId ? webPaths.site(boltId, siteId) : webPaths.bolt(boltId)}
        >
          {siteId ? 'Go to the site' : 'Go to the Bolt'}
        </ButtonLink>
      </ButtonRow>
    </>
  );
}

export function BoltWizard(): ReactNode {
  const { state, send, quit } = useFlow(boltFlow, boltsApi.create.topics);
  const { step, offers, failure } = state;
  const { title, intro } = boltHeading(state);
  useDocumentTitle('Create Bolt');
  const Body = step === 'done' ? Done : step === 'finalizing' || !offers ? Waiting : Questions;

  return (
    <WizardLayout
      steps={BOLT_STEPS.map((name) => BOLT_STEP_TEXTS[name].label)}
      current={BOLT_STEPS.indexOf(step)}
      quit={step === 'done' ? undefined : quit}
      exit={webPaths.bolts}
    >
      <StepHeading title={title} intro={intro} />
      {step !== 'url' && (
        <p className="rounded-md bg-raised px-3 py-2 wrap-anywhere">{boltSummary(state)}</p>
      )}
      <Notice tone="bad" action={<Button onClick={() => send({ type: 'retry' })}>Retry</Button>}>
        {failure}
      </Notice>
      <Body state={state} send={send} />
    </WizardLayout>
  );
}
