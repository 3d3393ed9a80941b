import { useEffect, useState, type ReactNode } from 'react';
import type { Values } from '../../../src/core/actions/action.ts';
import { copiedText, copySite } from '../../../src/core/actions/copies.ts';
import { planSentences, planWarnings } from '../../../src/core/actions/overwrite.ts';
import type { OverwritePlan } from '../../../src/core/api/overwrite.ts';
import { copyFlow } from '../../../src/core/flows/copy/flow.ts';
import {
  COPY_STEP_TEXTS,
  COPY_STEPS,
  copyFields,
  START_COPY,
  type CopyEvent,
  type CopyState,
} from '../../../src/core/flows/copy/state.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { followCopy } from '../../data/followed-copies.ts';
import { useSession } from '../../data/session.ts';
import { useFlow } from '../../data/use-flow.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Steps } from '../../kit/JobSteps.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { useDocumentTitle } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { PlainWizard, StepForm } from '../../layouts/WizardLayout.tsx';

interface StepProps {
  readonly state: CopyState;
  readonly exit: string;
  send(event: CopyEvent): void;
}

function Buttons({ state: { step, busy, plan }, send }: StepProps): ReactNode {
  return (
    <ButtonRow>
      {step !== 'target' && (
        <Button disabled={busy !== undefined} onClick={() => send({ type: 'back' })}>
          Previous
        </Button>
      )}
      <Button
        type="submit"
        look="primary"
        busy={busy !== undefined}
        disabled={step === 'review' && !plan?.valid}
      >
        {step === 'review' ? START_COPY : 'Next'}
      </Button>
    </ButtonRow>
  );
}

function Review({ plan }: { readonly plan: OverwritePlan }): ReactNode {
  if (!plan.valid)
    return <Notice tone="bad">{plan.problems.map(({ message }) => message).join('\n')}</Notice>;
  return (
    <>
      <ul className="list-disc space-y-1.5 pl-5 wrap-anywhere">
        {planSentences(plan).map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
      <Notice>{planWarnings(plan).join('\n')}</Notice>
    </>
  );
}

function Questions(props: StepProps): ReactNode {
  const { state, send } = props;
  const values: Values = { ...state };
  return (
    <StepForm send={send}>
      {copyFields(state).map((field) => (
        <FieldControl
          key={field.name}
          field={field}
          value={values[field.name]}
          error={state.errors[field.name]}
          onChange={(value) => send({ type: 'answer', answers: { [field.name]: value } })}
        />
      ))}
      {state.step === 'review' && state.plan && <Review plan={state.plan} />}
      <Buttons {...props} />
    </StepForm>
  );
}

function Progress({ state: { copy, busy }, exit }: StepProps): ReactNode {
  const { user } = useSession();
  const [siteId, jobId] = [copy?.sourceId, copy?.id];
  useEffect(
    () => void (siteId && jobId && followCopy(user.user_id, siteId, jobId)),
    [user.user_id, siteId, jobId],
  );
  if (!copy) return null;
  const isDone = copy.status === 'COMPLETED';
  return (
    <>
      <Steps steps={copy.steps} />
      <p role="status" className="font-medium empty:hidden">
        {isDone && copiedText(copy)}
      </p>
      <ButtonRow>
        <ButtonLink to={exit}>{busy ? 'Leave it running' : 'Close'}</ButtonLink>
        {isDone && (
          <ButtonLink look="primary" to={webPaths.site(copy.targetBoltId, copy.targetId)}>
            Go to the target
          </ButtonLink>
        )}
      </ButtonRow>
    </>
  );
}

export function CopyWizard(): ReactNode {
  const site = useSite();
  const [flow] = useState(() => copyFlow(site.id));
  const { state, send, quit } = useFlow(flow, copySite.operation.topics);
  useDocumentTitle(`Copy ${site.title}`);
  const [Body, exit] = [
    state.step === 'progress' ? Progress : Questions,
    webPaths.siteCopy(site.boltId, site.id),
  ];
  const progress = { ...COPY_STEP_TEXTS.progress, ...(!state.busy && { intro: '' }) };
  return (
    <PlainWizard
      steps={COPY_STEPS}
      texts={{ ...COPY_STEP_TEXTS, progress }}
      state={state}
      quit={quit}
      exit={exit}
    >
      <Body state={state} send={send} exit={exit} />
    </PlainWizard>
  );
}
