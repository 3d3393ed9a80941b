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
} from '../../src/core/flows/domain/texts.ts';
import { canGoNext, handsOverToCdn } from '../../src/core/flows/domain/transition.ts';
import { ORDER_IS_PLACED } from '../../src/core/rules/cdn.ts';
import { challengeRecords, orderProgress } from '../../src/core/rules/certificates.ts';
import { MINIMUM_TTL, type DnsRecord } from '../../src/core/rules/domains.ts';
import { offerPrice } from '../../src/core/rules/offers.ts';
import { certificatesView } from '../../src/core/views/certificates.ts';
import { Form } from '../forms/Form.tsx';
import { hintOf, type Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Steps } from '../kit/JobSteps.tsx';
import { Line, Paragraph } from '../kit/Line.tsx';
import { Choices } from '../kit/Menu.tsx';
import { Between, type Note } from '../kit/Page.tsx';
import { ValueList, valuesOf, type LabelledValue } from '../kit/ValueList.tsx';
import { useShell } from '../shell.ts';
import { startCdnWizard } from './CdnWizard.tsx';
import { Payment } from './Payment.tsx';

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
    { keys: ['t'], label: hintOf(DOMAIN_TEXTS.test), run: () => send({ type: 'checkDns' }) },
    { keys: ['s'], label: hintOf(DOMAIN_TEXTS.skipDns), run: () => send({ type: 'skip' }) },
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
    <Between
      below={[
        { text: `TTL minimum ${MINIMUM_TTL}`, dim: true },
        ...rows.map(({ error }): Note => ({ text: error, tone: 'bad' })),
      ]}
    >
      <ValueList values={values} level="dialog" />
    </Between>
  );
}

function challengeValues(records: readonly DnsRecord[]): LabelledValue[] {
  return records.flatMap(({ name, type, value }) => [
    { label: `${type} name`, value: name },
    { label: 'Value', value },
  ]);
}

function Creation(props: StepProps): ReactNode {
  const { pending, failure } = props.state;
  useContinue(props);
  // A refusal that asks for proof of ownership quotes the record.
  const [name, value] = failure?.match(/(?<=`)[^` ]+(?=`)/g) ?? [];
  const proof = name && value ? challengeValues([{ name, type: 'TXT', value }]) : [];
  const steps = creationSteps(props.state);
  return (
    <>
      <Steps steps={steps} />
      {pending && <Paragraph tone="busy">{pendingText(pending)}</Paragraph>}
      <Line />
      {proof.length > 0 && <ValueList values={proof} level="dialog" />}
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
    <Between above={[{ text: existing.length === 0 && DOMAIN_TEXTS.noCertificate, dim: true }]}>
      <Choices
        items={[
          { label: DOMAIN_TEXTS.newCertificate, run: () => send({ type: 'newCertificate' }) },
          ...existing,
          skipItem(send),
        ]}
      />
    </Between>
  );
}

function NewCertificate({ state: { offers }, send }: StepProps): ReactNode {
  if (!offers) return null;
  const items = offers.map((offer) => ({
    label: `${offer.name}, ${offerPrice(offer)}`,
    blocked: offer.unavailable ?? undefined,
    run: () => send({ type: 'pick', offer }),
  }));
  return <Choices items={[...items, skipItem(send)]} />;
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
  if (certificate?.checkoutId) return <Payment order={certificate} />;
  if (records.length === 0) return <Steps steps={orderProgress(certificate)} />;
  const what = records.length > 1 ? `these ${records.length} records` : 'this record';
  return (
    <Between
      above={[
        { text: `The order waits for you: add ${what} to your DNS, then press d.`, tone: 'busy' },
      ]}
    >
      <ValueList values={challengeValues(records)} level="dialog" />
    </Between>
  );
}

function Complete({ state }: StepProps): ReactNode {
  const shell = useShell();
  const finish = (): void => {
    shell.dialog();
    shell.say({ text: domainTitle(state), tone: 'good', command: domainCommandLine(state) });
  };
  useKeys('dialog', [{ keys: ['enter'], label: hintOf(DOMAIN_TEXTS.finish), run: finish }]);
  const cdnDomain = handsOverToCdn(state);
  const handOver = useEffectEvent(() => startCdnWizard(shell, cdnDomain));
  useEffect(() => void (cdnDomain && handOver()), [cdnDomain]);
  if (state.cdnOrder)
    return (
      <Between above={[{ text: ORDER_IS_PLACED }]}>
        {state.cdnOrder.checkoutId && <Payment order={state.cdnOrder} />}
      </Between>
    );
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
