import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { completeDnsChallenge } from '../../src/core/actions/certificates.ts';
import { DOMAIN_FIELDS, recordFacts } from '../../src/core/actions/domains.ts';
import { pendingText } from '../../src/core/actions/perform.ts';
import type { Certificate } from '../../src/core/api/certificates.ts';
import { dnsWord, routingRecords } from '../../src/core/client/dns.ts';
import type {
  DomainEvent,
  DomainStep,
  DomainWizardState,
} from '../../src/core/flows/domain/state.ts';
import {
  creationSteps,
  DOMAIN_TEXTS,
  domainCommandLine,
  domainTitle,
  offerPrice,
} from '../../src/core/flows/domain/texts.ts';
import { canGoNext, handsOverToCdn } from '../../src/core/flows/domain/transition.ts';
import { awaitedPayment } from '../../src/core/rules/billing.ts';
import { ORDER_IS_PLACED } from '../../src/core/rules/cdn.ts';
import { challengeRecords, orderProgress } from '../../src/core/rules/certificates.ts';
import { MINIMUM_TTL } from '../../src/core/rules/domains.ts';
import { certificatesView } from '../../src/core/views/certificates.ts';
import { Form } from '../forms/Form.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Steps } from '../kit/JobSteps.tsx';
import { Line, Paragraph } from '../kit/Line.tsx';
import { Choices } from '../kit/Menu.tsx';
import { ValueList, valuesOf } from '../kit/ValueList.tsx';
import { useShell } from '../shell.ts';
import { startCdnWizard } from './CdnWizard.tsx';

interface StepProps {
  readonly state: DomainWizardState;
  readonly escape: Omit<Binding, 'keys'>;
  send(event: DomainEvent): void;
}

function useContinue({ state, send }: StepProps, ...more: (Binding | false)[]): void {
  useKeys('dialog', [
    canGoNext(state) && { keys: ['enter'], label: 'continue', run: () => send({ type: 'next' }) },
    ...more,
  ]);
}

function Name({ state: { name, www, errors }, send, escape }: StepProps): ReactNode {
  return (
    <Form
      fields={DOMAIN_FIELDS}
      values={{ name, www }}
      errors={errors}
      submit={{ label: 'next step', run: () => send({ type: 'next' }) }}
      submitsAnywhere
      cancel={escape}
      onChange={(field, value) => send({ type: 'answer', answers: { [field]: value } })}
    />
  );
}

function Preparations(props: StepProps): ReactNode {
  const { name, preview } = props.state;
  useContinue(props);
  return (
    <ValueList values={recordFacts(preview ? routingRecords(name, preview) : [])} level="dialog" />
  );
}

function Routing(props: StepProps): ReactNode {
  const { state, send } = props;
  const { preview, rows, busy } = state;
  useContinue(
    props,
    { keys: ['t'], label: DOMAIN_TEXTS.test.toLowerCase(), run: () => send({ type: 'checkDns' }) },
    { keys: ['s'], label: DOMAIN_TEXTS.skipDns.toLowerCase(), run: () => send({ type: 'skip' }) },
  );
  const names = preview?.names ?? [];
  const nameWidth = Math.max(...names.map(({ length }) => length));
  const values = names.flatMap((name) => {
    const isActive = rows.find((row) => row.name === name)?.isActive ?? state.dnsCheck;
    const word = busy ? 'Checking' : dnsWord({ isActive });
    return routingRecords(name, preview!)
      .slice(0, 1)
      .map(({ type, value }) => ({
        label: `${word.padEnd(10)}${name.padEnd(nameWidth)}  ${type}`,
        value,
        tone: isActive ? ('good' as const) : undefined,
      }));
  });
  return (
    <>
      <ValueList values={values} level="dialog" />
      <Paragraph dim>{`TTL minimum ${MINIMUM_TTL}`}</Paragraph>
      <Line />
      {rows.map(
        ({ name, error }) =>
          error && (
            <Paragraph key={name} tone="bad">
              {error}
            </Paragraph>
          ),
      )}
    </>
  );
}

function Creation(props: StepProps): ReactNode {
  const { pending, failure } = props.state;
  const shell = useShell();
  const proof = failure?.match(/(?<=`)[^` ]+(?=`)/g)?.join(' ');
  useContinue(
    props,
    proof !== undefined && { keys: ['c'], label: 'copy record', run: () => shell.copy(proof) },
  );
  return (
    <>
      <Steps steps={creationSteps(props.state)} />
      {pending && <Paragraph tone="busy">{pendingText(pending)}</Paragraph>}
    </>
  );
}

function certificateLine(certificate: Certificate): string {
  const [domain, type, status, expires, autoRenew] = certificatesView.columns.map((column) =>
    column.text(certificate),
  );
  return `${DOMAIN_TEXTS.choose} ${domain}: ${type}, ${status}, expires ${expires}, auto-renewal ${autoRenew}`;
}

function skipItem(send: StepProps['send']): { label: string; run(): void } {
  return { label: DOMAIN_TEXTS.skipSsl, run: () => send({ type: 'skip' }) };
}

function SelectCertificate({ state: { certificates, busy }, send }: StepProps): ReactNode {
  if (!certificates || busy === 'list')
    return <Paragraph dim>{DOMAIN_TEXTS.loadingCertificates}</Paragraph>;
  const existing = certificates.map((certificate) => ({
    label: `${certificateLine(certificate)} (id ${certificate.id})`,
    run: () => send({ type: 'choose', certificate }),
  }));
  return (
    <>
      {existing.length === 0 && <Paragraph dim>{DOMAIN_TEXTS.noCertificate}</Paragraph>}
      <Choices
        height={8}
        items={[
          { label: DOMAIN_TEXTS.newCertificate, run: () => send({ type: 'newCertificate' }) },
          ...existing,
          skipItem(send),
        ]}
      />
    </>
  );
}

function NewCertificate({ state: { offers }, send }: StepProps): ReactNode {
  if (!offers) return null;
  const items = offers.map((offer) => ({
    label: `${offer.name}, ${offerPrice(offer)}`,
    blocked: offer.unavailable ?? undefined,
    run: () => send({ type: 'pick', offer }),
  }));
  return <Choices height={8} items={[...items, skipItem(send)]} />;
}

function Verification(props: StepProps): ReactNode {
  const { certificate } = props.state;
  const records = certificate ? challengeRecords(certificate) : [];
  const done = {
    keys: ['d'],
    label: completeDnsChallenge.label,
    run: () => props.send({ type: 'challengeDone' }),
  };
  useContinue(props, records.length > 0 && done);
  const values = records.flatMap(({ name, type, value }) => [
    { label: `${type} name`, value: name },
    { label: 'Value', value },
  ]);
  return (
    <>
      {records.length > 0 ? (
        <Paragraph tone="busy">
          The order waits for you: add this to your DNS, then press d.
        </Paragraph>
      ) : (
        <Steps steps={orderProgress(certificate)} />
      )}
      <Line />
      {certificate?.checkoutId && (
        <Paragraph tone="busy">{awaitedPayment(certificate) ?? ''}</Paragraph>
      )}
      <ValueList values={values} level="dialog" />
    </>
  );
}

function Complete({ state }: StepProps): ReactNode {
  const shell = useShell();
  const finish = (): void => {
    shell.dialog();
    shell.say({ text: domainTitle(state), tone: 'good', command: domainCommandLine(state) });
  };
  useKeys('dialog', [{ keys: ['enter'], label: DOMAIN_TEXTS.finish.toLowerCase(), run: finish }]);
  const cdnDomain = handsOverToCdn(state);
  const handOver = useEffectEvent(() => startCdnWizard(shell, cdnDomain));
  useEffect(() => void (cdnDomain && handOver()), [cdnDomain]);
  if (state.cdnOrder) return <Paragraph>{ORDER_IS_PLACED}</Paragraph>;
  if (state.sslSkipped || !state.certificate)
    return <Paragraph tone="busy">{DOMAIN_TEXTS.skipped}</Paragraph>;
  return (
    <ValueList values={valuesOf(certificatesView.columns, state.certificate)} level="dialog" />
  );
}

export const DOMAIN_STEP_BODIES: Record<DomainStep, (props: StepProps) => ReactNode> = {
  domain_needed: Name,
  preparations_needed: Preparations,
  dns_setup_needed: Routing,
  creation_needed: Creation,
  select_certificate_needed: SelectCertificate,
  new_certificate: NewCertificate,
  verification_needed: Verification,
  creation_complete: Complete,
};
