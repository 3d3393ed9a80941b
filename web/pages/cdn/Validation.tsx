import { Circle, CircleAlert, CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { resumeOrder } from '../../../src/core/actions/cdn.ts';
import type { CdnEntry, CdnStep } from '../../../src/core/api/cdn.ts';
import { CDN_TEXTS } from '../../../src/core/flows/cdn/state.ts';
import {
  CDN_STEP_LABELS,
  CDN_STEPS,
  hasStaticRouting,
  ORDER_IS_PLACED,
  recordsOfStep,
  stepToRetry,
  type CdnStepName,
} from '../../../src/core/rules/cdn.ts';
import { formatDateTime } from '../../../src/core/rules/dates.ts';
import { statusOf } from '../../../src/core/views/status.ts';
import { Button, Spinner } from '../../kit/Button.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { CheckoutPanel } from '../billing/CheckoutPanel.tsx';
import { DnsRecords } from '../domains/DnsRecords.tsx';
import type { CdnStepProps } from './SelectDomains.tsx';

const ICONS: Partial<Record<CdnStep['status'], ReactNode>> = {
  pending: <Circle className="size-4 text-control" />,
  complete: <CircleCheck className="size-4 text-good" />,
  action_required: <CircleAlert className="size-4 text-busy" />,
};

interface StepRowProps extends CdnStepProps {
  readonly entry: CdnEntry;
  readonly name: CdnStepName;
}

function StepRow({ entry, name, state, send }: StepRowProps): ReactNode {
  const [isStatic, setStatic] = useState(false);
  const { status, message, description } = entry.steps[name];
  return (
    <li className="flex gap-3 py-3">
      <span aria-hidden className="pt-0.5">
        {ICONS[status] ?? <Spinner />}
      </span>
      <div className="min-w-0 flex-1 space-y-2">
        <div className="flex items-start justify-between gap-3 max-sm:flex-col">
          <div>
            <p className="font-medium">
              {CDN_STEP_LABELS[name].label}{' '}
              <span className="text-xs font-normal text-muted">{statusOf(status).word}</span>
            </p>
            <p className="text-muted wrap-anywhere">
              {status === 'pending' ? description : message}
            </p>
          </div>
          {stepToRetry(entry) === name && (
            <Button busy={state.busy === 'retry'} onClick={() => send({ type: 'retry' })}>
              {resumeOrder.label}
            </Button>
          )}
        </div>
        <DnsRecords records={recordsOfStep(entry, name, isStatic)} />
        {name === 'routing' && hasStaticRouting(entry) && (
          <button type="button" className="link" onClick={() => setStatic(!isStatic)}>
            {isStatic ? CDN_TEXTS.toAlias : CDN_TEXTS.toStatic}
          </button>
        )}
      </div>
    </li>
  );
}

export function Validation(props: CdnStepProps): ReactNode {
  const { order } = props.state;
  return (
    <>
      {order?.checkoutId ? (
        <CheckoutPanel invoiceId={order.checkoutId} />
      ) : (
        <Notice>{order?.status === 'pending' ? ORDER_IS_PLACED : null}</Notice>
      )}
      {order?.entries.map((entry) => (
        <section key={entry.name} aria-label={entry.name} className="rounded-lg border px-4 pt-3">
          <div className="flex flex-wrap items-baseline justify-between gap-2">
            <h2 className="text-base font-semibold wrap-anywhere">{entry.name}</h2>
            {entry.status === 'action_required' && entry.retry_at && (
              <span className="text-xs text-muted">
                Next check {formatDateTime(entry.retry_at)} UTC
              </span>
            )}
          </div>
          <ol aria-live="polite" className="divide-y">
            {CDN_STEPS.map((name) => (
              <StepRow key={name} {...props} entry={entry} name={name} />
            ))}
          </ol>
        </section>
      ))}
    </>
  );
}
