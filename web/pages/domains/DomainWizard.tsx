import { useEffect, useState, type ReactNode } from 'react';
import { Navigate } from 'react-router';
import { addDomain } from '../../../src/core/actions/domains.ts';
import { domainFlow } from '../../../src/core/flows/domain/flow.ts';
import { DOMAIN_STEPS } from '../../../src/core/flows/domain/state.ts';
import {
  DOMAIN_STEP_TEXTS,
  DOMAIN_TEXTS,
  domainFailure,
  domainIntro,
  domainQuestion,
  domainTitle,
} from '../../../src/core/flows/domain/texts.ts';
import { canRetry, handsOverToCdn } from '../../../src/core/flows/domain/transition.ts';
import { RECORD_NOT_FOUND } from '../../../src/core/rules/certificates.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { notify } from '../../data/notify.ts';
import { useFlow } from '../../data/use-flow.ts';
import { Button } from '../../kit/Button.tsx';
import { Loading } from '../../kit/Loaded.tsx';
import { ButtonRow, Modal } from '../../kit/Modal.tsx';
import { useDocumentTitle } from '../../kit/Page.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { StepHeading, WizardLayout } from '../../layouts/WizardLayout.tsx';
import { Failure } from './Failure.tsx';
import { STEP_BODIES } from './wizard-steps.tsx';

export function DomainWizard(): ReactNode {
  const site = useSite();
  const [flow] = useState(() => domainFlow(site.id));
  const { state, send, quit } = useFlow(flow, addDomain.operation.topics);
  const { step, busy, failed, failure } = state;
  useDocumentTitle(addDomain.label);

  const isToast = failed === 'order' || failed === 'completeChallenge';
  useEffect(() => {
    if (isToast && failure)
      notify('error', failure, { title: failed === 'order' ? undefined : RECORD_NOT_FOUND });
  }, [isToast, failed, failure]);

  const [Body, question] = [STEP_BODIES[step], domainQuestion(state)];
  const exit = webPaths.domains(site.boltId, site.id);
  const cdnDomain = handsOverToCdn(state);
  if (cdnDomain) return <Navigate to={webPaths.cdnWizardFor(cdnDomain, exit)} replace />;
  const retry = canRetry(state) && (
    <Button onClick={() => send({ type: 'retry' })}>{DOMAIN_TEXTS.retry}</Button>
  );
  return (
    <WizardLayout
      steps={DOMAIN_STEPS.map((name) => DOMAIN_STEP_TEXTS[name].label)}
      current={DOMAIN_STEPS.indexOf(step)}
      quit={step === 'creation_complete' ? undefined : quit}
      exit={exit}
    >
      <StepHeading title={domainTitle(state)} intro={domainIntro(state) || ''} />
      <Failure text={isToast ? null : domainFailure(state)} action={retry} />
      {busy === 'resume' ? (
        <Loading />
      ) : (
        failed !== 'resume' && <Body state={state} send={send} exit={exit} />
      )}
      {question && (
        <Modal
          title={question.title}
          description={question.text}
          onClose={() => send({ type: 'cancel' })}
        >
          <ButtonRow>
            <Button onClick={() => send({ type: 'cancel' })}>{question.no}</Button>
            <Button look="primary" onClick={() => send({ type: 'confirm' })}>
              {question.yes}
            </Button>
          </ButtonRow>
        </Modal>
      )}
    </WizardLayout>
  );
}
