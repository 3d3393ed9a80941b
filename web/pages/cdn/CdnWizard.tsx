import { useEffect, useState, type ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { asId } from '../../../src/core/actions/find.ts';
import { cdnApi } from '../../../src/core/api/cdn.ts';
import { cdnFlow } from '../../../src/core/flows/cdn/flow.ts';
import {
  CDN_CUSTOMER_FIELD,
  CDN_STEP_TEXTS,
  CDN_TEXTS,
  cdnHeading,
  cdnSteps,
  type CdnWizardState,
  type CdnWizardStep,
} from '../../../src/core/flows/cdn/state.ts';
import { DOMAIN_TEXTS } from '../../../src/core/flows/domain/texts.ts';
import { FINISH } from '../../../src/core/flows/git/state.ts';
import { isOwnPath } from '../../../src/core/rules/navigation.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { notify } from '../../data/notify.ts';
import { useSession } from '../../data/session.ts';
import { useFlow } from '../../data/use-flow.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Loading } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { useDocumentTitle } from '../../kit/Page.tsx';
import { StepHeading, WizardLayout } from '../../layouts/WizardLayout.tsx';
import { SelectDomains, type CdnStepProps } from './SelectDomains.tsx';
import { Validation } from './Validation.tsx';

function Customer({ state, send }: CdnStepProps): ReactNode {
  return (
    <>
      <FieldControl
        field={CDN_CUSTOMER_FIELD}
        value={state.customerId}
        error={state.errors.customerId}
        onChange={(value) => send({ type: 'answer', customerId: value as string })}
      />
      <ButtonRow>
        <Button look="primary" onClick={() => send({ type: 'next' })}>
          Next
        </Button>
      </ButtonRow>
    </>
  );
}

function Finished({ state: { order }, exit }: CdnStepProps): ReactNode {
  const { client } = useSession();
  return (
    <>
      <ul className="divide-y">
        {order?.entries.map(({ name, boltId, environmentId, domainId }) => (
          <li key={name} className="py-2.5">
            <Link
              to={webPaths.domain(boltId, environmentId, name, domainId)}
              className="link wrap-anywhere"
            >
              {name}
            </Link>
          </li>
        ))}
      </ul>
      {client.asStaff && order && (
        <p>
          Customer:{' '}
          <Link to={webPaths.boltsOf(order.customerId)} className="link">
            {order.customerName}
          </Link>
        </p>
      )}
      <ButtonRow>
        <ButtonLink replace look="primary" to={exit}>
          {FINISH}
        </ButtonLink>
      </ButtonRow>
    </>
  );
}

const BODIES: Record<CdnWizardStep, (props: CdnStepProps) => ReactNode> = {
  customer: Customer,
  domains: SelectDomains,
  validation: Validation,
  finished: Finished,
};

/** `redirect` is a path of the panel, or the name of a domain's settings page. */
function exitOf(redirect: string | null, { order }: CdnWizardState): string {
  const entry = order?.entries[0];
  if (redirect === 'domain.settings' && entry)
    return webPaths.domain(entry.boltId, entry.environmentId, entry.name, entry.domainId);
  return redirect && isOwnPath(redirect) ? redirect : webPaths.orders;
}

export function CdnWizard(): ReactNode {
  const [query] = useSearchParams();
  const [flow] = useState(() => cdnFlow(asId(query.get('domain') ?? '')));
  const { state, send, quit } = useFlow(flow, cdnApi.create.topics);
  const { step, failure, provider, busy } = state;
  const steps = cdnSteps(useSession().client.asStaff);
  useDocumentTitle(CDN_TEXTS.start);
  useEffect(() => {
    if (failure && provider) notify('error', failure);
  }, [failure, provider]);

  const [Body, exit] = [BODIES[step], exitOf(query.get('redirect'), state)];
  const retry = <Button onClick={() => send({ type: 'retry' })}>{DOMAIN_TEXTS.retry}</Button>;
  return (
    <WizardLayout
      steps={steps.map((name) => CDN_STEP_TEXTS[name].label)}
      current={Math.max(0, steps.indexOf(step))}
      quit={step === 'finished' ? undefined : quit}
      exit={exit}
    >
      {provider ? (
        <>
          <StepHeading {...cdnHeading(state)} />
          <Body state={state} send={send} exit={exit} />
        </>
      ) : busy ? (
        <Loading />
      ) : (
        <Notice tone="bad" action={retry}>
          {failure}
        </Notice>
      )}
    </WizardLayout>
  );
}
