import { useState, type ReactNode } from 'react';
import { completeDnsChallenge } from '../../../src/core/actions/certificates.ts';
import { DOMAIN_FIELDS } from '../../../src/core/actions/domains.ts';
import { pendingText } from '../../../src/core/actions/perform.ts';
import { dnsWord, routingRecords } from '../../../src/core/client/dns.ts';
import type {
  DomainEvent,
  DomainStep,
  DomainWizardState,
} from '../../../src/core/flows/domain/state.ts';
import { creationSteps, DOMAIN_TEXTS } from '../../../src/core/flows/domain/texts.ts';
import { canGoBack, canGoNext, nameError } from '../../../src/core/flows/domain/transition.ts';
import { ORDER_IS_PLACED } from '../../../src/core/rules/cdn.ts';
import {
  ADD_THE_RECORDS,
  challengeRecords,
  orderProgress,
} from '../../../src/core/rules/certificates.ts';
import { MINIMUM_TTL } from '../../../src/core/rules/domains.ts';
import { offerPrice } from '../../../src/core/rules/offers.ts';
import { FieldControl } from '../../forms/FieldControl.tsx';
import { Badge } from '../../kit/Badge.tsx';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Detail } from '../../kit/Details.tsx';
import { EmptyState } from '../../kit/EmptyState.tsx';
import { Steps } from '../../kit/JobSteps.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { Notice } from '../../kit/Notice.tsx';
import { StepForm } from '../../layouts/WizardLayout.tsx';
import { useSite } from '../../layouts/scopes.tsx';
import { CheckoutPanel } from '../billing/CheckoutPanel.tsx';
import { OwnAddressNotice } from '../sites/OwnAddressNotice.tsx';
import { CertificateSummary } from './Certificates.tsx';
import { DnsRecords, RecordBox } from './DnsRecords.tsx';

interface StepProps {
  readonly state: DomainWizardState;
  /** Where the wizard ends. */
  readonly exit: string;
  send(event: DomainEvent): void;
}

/** Previous and the way on, with `children` between. */
function Moves({
  state,
  send,
  onward,
  children,
}: StepProps & { readonly onward: string; readonly children?: ReactNode }): ReactNode {
  return (
    <ButtonRow>
      {state.step !== 'verification_needed' && (
        <Button disabled={!canGoBack(state)} onClick={() => send({ type: 'back' })}>
          Previous
        </Button>
      )}
      {children}
      <Button look="primary" disabled={!canGoNext(state)} onClick={() => send({ type: 'next' })}>
        {onward}
      </Button>
    </ButtonRow>
  );
}

function Name({ state, send }: StepProps): ReactNode {
  const [hasTyped, setTyped] = useState(false);
  if (!hasTyped && state.name !== '') setTyped(true);
  const error = state.errors.name ?? (hasTyped ? nameError(state) : undefined);
  return (
    <StepForm send={send}>
      {DOMAIN_FIELDS.map((field) => (
        <FieldControl
          key={field.name}
          field={field}
          value={state[field.name]}
          error={field.name === 'name' ? error : undefined}
          autoFocus={field.name === 'name'}
          onChange={(value) => send({ type: 'answer', answers: { [field.name]: value } })}
        />
      ))}
      <ButtonRow>
        <Button
          type="submit"
          look="primary"
          busy={state.busy !== undefined}
          disabled={!canGoNext(state)}
        >
          Next
        </Button>
      </ButtonRow>
    </StepForm>
  );
}

function Preparations(props: StepProps): ReactNode {
  const { name, preview } = props.state;
  return (
    <>
      {preview && <DnsRecords records={routingRecords(name, preview)} />}
      <Moves {...props} onward="Next" />
    </>
  );
}

function Routing(props: StepProps): ReactNode {
  const {
    state: { preview, rows, dnsCheck, busy },
    send,
  } = props;
  const records = preview?.names.flatMap((name) => routingRecords(name, preview).slice(0, 1)) ?? [];
  return (
    <>
      <div aria-live="polite" className="space-y-3">
        {records.map((record) => {
          const { isActive = dnsCheck, error } =
            rows.find(({ name }) => name === record.name) ?? {};
          return (
            <RecordBox key={record.name} record={record}>
              <Detail label="TTL">Minimum {MINIMUM_TTL}</Detail>
              <Detail label="Status">
                <Badge tone={isActive ? 'good' : 'neutral'}>{dnsWord({ isActive })}</Badge>{' '}
                {error && <span className="mt-1 block text-bad">{error}</span>}
              </Detail>
            </RecordBox>
          );
        })}
      </div>
      <Moves {...props} onward="Next">
        <Button disabled={busy !== undefined} onClick={() => send({ type: 'skip' })}>
          {DOMAIN_TEXTS.skipDns}
        </Button>
        <Button busy={busy === 'checkDns'} onClick={() => send({ type: 'checkDns' })}>
          {DOMAIN_TEXTS.test}
        </Button>
      </Moves>
    </>
  );
}

function Creation(props: StepProps): ReactNode {
  const { pending } = props.state;
  return (
    <>
      <Steps steps={creationSteps(props.state)} />
      <Notice>{pending && pendingText(pending)}</Notice>
      <Moves {...props} onward="Continue" />
    </>
  );
}

function SkipSsl({ state, send }: StepProps): ReactNode {
  return (
    <Button disabled={state.busy !== undefined} onClick={() => send({ type: 'skip' })}>
      {DOMAIN_TEXTS.skipSsl}
    </Button>
  );
}

function SelectCertificate(props: StepProps): ReactNode {
  const {
    state: { certificates, busy },
    send,
  } = props;
  const disabled = busy !== undefined;
  return (
    <>
      {busy === 'list' && (
        <p role="status" className="text-muted">
          {DOMAIN_TEXTS.loadingCertificates}
        </p>
      )}
      {certificates?.length === 0 && <EmptyState text={DOMAIN_TEXTS.noCertificate} />}
      {certificates?.map((certificate) => (
        <CertificateSummary
          key={certificate.id}
          certificate={certificate}
          aside={
            <Button disabled={disabled} onClick={() => send({ type: 'choose', certificate })}>
              {DOMAIN_TEXTS.choose}
            </Button>
          }
        />
      ))}
      <ButtonRow>
        <SkipSsl {...props} />
        <Button look="primary" disabled={disabled} onClick={() => send({ type: 'newCertificate' })}>
          {DOMAIN_TEXTS.newCertificate}
        </Button>
      </ButtonRow>
    </>
  );
}

function NewCertificate(props: StepProps): ReactNode {
  const {
    state: { offers, busy },
    send,
  } = props;
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-2">
        {offers?.map((offer) => (
          <button
            key={offer.key}
            type="button"
            disabled={busy !== undefined || offer.unavailable !== null}
            onClick={() => send({ type: 'pick', offer })}
            className="flex flex-col gap-1 rounded-lg border p-4 text-left enabled:hover:border-accent disabled:bg-raised"
          >
            <span className="font-semibold">{offer.name}</span>
            <span className="flex-1 text-muted">{offer.unavailable ?? offer.description}</span>
            <span className="flex items-center justify-between gap-2 font-medium">
              {offerPrice(offer)}
              {offer.key === 'lets_encrypt' && !offer.unavailable && (
                <Badge tone="good">Suits most sites</Badge>
              )}
            </span>
          </button>
        ))}
      </div>
      <ButtonRow>
        <SkipSsl {...props} />
      </ButtonRow>
    </>
  );
}

function Verification(props: StepProps): ReactNode {
  const {
    state: { certificate, busy },
    send,
  } = props;
  const records = certificate ? challengeRecords(certificate) : [];
  return (
    <>
      <Steps steps={orderProgress(certificate)} />
      {certificate?.checkoutId && <CheckoutPanel invoiceId={certificate.checkoutId} />}
      <Notice>{records.length > 0 ? ADD_THE_RECORDS : null}</Notice>
      <DnsRecords records={records} />
      <Moves {...props} onward="Continue">
        {records.length > 0 && (
          <Button busy={busy !== undefined} onClick={() => send({ type: 'challengeDone' })}>
            {completeDnsChallenge.label}
          </Button>
        )}
      </Moves>
    </>
  );
}

function Complete({
  state: { sslSkipped, certificate, cdnOrder },
  exit,
  send,
}: StepProps): ReactNode {
  const site = useSite();
  const back = <Button onClick={() => send({ type: 'back' })}>{DOMAIN_TEXTS.goBack}</Button>;
  return (
    <>
      {cdnOrder && <p>{ORDER_IS_PLACED}</p>}
      {sslSkipped ? (
        <Notice action={back}>{DOMAIN_TEXTS.skipped}</Notice>
      ) : (
        certificate && <CertificateSummary certificate={certificate} />
      )}
      <OwnAddressNotice site={site} />
      <ButtonRow>
        <ButtonLink replace look="primary" to={exit}>
          {DOMAIN_TEXTS.finish}
        </ButtonLink>
      </ButtonRow>
    </>
  );
}

export const STEP_BODIES: Record<DomainStep, (props: StepProps) => ReactNode> = {
  domain_needed: Name,
  preparations_needed: Preparations,
  dns_setup_needed: Routing,
  creation_needed: Creation,
  select_certificate_needed: SelectCertificate,
  new_certificate: NewCertificate,
  verification_needed: Verification,
  creation_complete: Complete,
};
