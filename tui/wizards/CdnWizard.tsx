import { useContext, useState, useSyncExternalStore, type ReactNode } from 'react';
import type { CdnEntry } from '../../src/core/api/cdn.ts';
import { domainsApi, type Domain } from '../../src/core/api/domains.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { cdnFlow } from '../../src/core/flows/cdn/flow.ts';
import {
  candidatesOf,
  CDN_CUSTOMER_FIELD,
  CDN_STEP_TEXTS,
  CDN_TEXTS,
  cdnHeading,
  cdnSteps,
  isChosen,
  type CdnEffect,
  type CdnEvent,
  type CdnWizardState,
  type CdnWizardStep,
} from '../../src/core/flows/cdn/state.ts';
import { FINISH } from '../../src/core/flows/git/state.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import {
  awaitedRecordsOf,
  CDN_STEP_LABELS,
  CDN_STEPS,
  entryText,
  hasStaticRouting,
  PROVIDER_TEXTS,
  stepToRetry,
} from '../../src/core/rules/cdn.ts';
import type { Column } from '../../src/core/views/view.ts';
import { fit } from '../../src/terminal/table-layout.ts';
import { MAX_PAGE_SIZE } from '../../src/core/rules/pagination.ts';
import { domainColumns } from '../../src/core/views/domains.ts';
import { statusOf } from '../../src/core/views/status.ts';
import { STEP_MARKS } from '../../src/terminal/colors.ts';
import { Form } from '../forms/Form.tsx';
import { hintOf } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { Line, Paragraph, roomFor, Said } from '../kit/Line.tsx';
import { Between, type Note } from '../kit/Page.tsx';
import { Prompt } from '../kit/Prompt.tsx';
import { Table, TABLE_MARGIN } from '../kit/Table.tsx';
import { ValueList } from '../kit/ValueList.tsx';
import { Status, statusHeight } from '../screens/Status.tsx';
import { BodySizeContext, useShell, type Shell } from '../shell.ts';
import { useData } from '../use-data.ts';
import { Payment } from './Payment.tsx';
import { startWizard, type WizardProps } from './start-wizard.tsx';
import { WizardPage } from './WizardPage.tsx';

type Runner = FlowRunner<CdnWizardState, CdnEvent, CdnEffect>;

interface StepProps {
  readonly state: CdnWizardState;
  send(event: CdnEvent): void;
  onQuit(): void;
}

function Customer({ state: { customerId, errors }, send, onQuit }: StepProps): ReactNode {
  return (
    <Form
      fields={[CDN_CUSTOMER_FIELD]}
      values={{ customerId }}
      errors={errors}
      submit={{ label: 'next step', run: () => send({ type: 'next' }) }}
      cancel={{ label: 'quit wizard', run: onQuit }}
      onChange={(_field, value) => send({ type: 'answer', customerId: value as string })}
    />
  );
}

function candidateColumns(state: CdnWizardState): Column<Domain>[] {
  return [
    {
      label: '    Domain',
      text: (domain) => `[${isChosen(state, domain) ? 'x' : ' '}] ${domain.name}`,
    },
    domainColumns.site,
    domainColumns.cdn,
  ];
}

function Domains({ state, send, onQuit }: StepProps): ReactNode {
  const { width, height } = useContext(BodySizeContext);
  const [filter, setFilter] = useState({ text: '', typing: false });
  const data = useData(filter.text, (client) =>
    listAll(client, domainsApi.list, { ...candidatesOf(state), q: filter.text }, MAX_PAGE_SIZE),
  );
  const rows = data.value ?? [];
  const room = roomFor(
    rows.length,
    height - TABLE_MARGIN - Number(filter.typing) - statusHeight({ data }, width),
  );
  const { selected, visible, bindings } = useSelection(rows, ({ id }) => id, room);
  const back = state.customerId !== '' && { label: 'back', run: () => send({ type: 'back' }) };
  useKeys('dialog', [
    selected && {
      keys: [' '],
      label: 'choose',
      run: () => send({ type: 'toggle', domain: selected }),
    },
    state.chosen.length > 0 && {
      keys: ['enter'],
      label: 'order',
      run: () => send({ type: 'next' }),
    },
    filter.text !== '' && {
      keys: ['esc'],
      label: 'clear filter',
      run: () => setFilter({ text: '', typing: false }),
    },
    { keys: ['/'], label: 'filter', run: () => setFilter({ ...filter, typing: true }) },
    { keys: ['esc'], ...(back || { label: 'quit wizard', run: onQuit }) },
    ...bindings,
  ]);
  return (
    <>
      {filter.typing && (
        <Prompt
          sign="/"
          verb="keep filter"
          value={filter.text}
          onChange={(text) => setFilter({ text, typing: true })}
          onEnter={() => setFilter({ ...filter, typing: false })}
          onCancel={() => setFilter({ text: '', typing: false })}
        />
      )}
      <Table columns={candidateColumns(state)} rows={visible} all={rows} selected={selected} />
      {data.value?.length === 0 && (
        <Paragraph dim>{filter.text ? 'Nothing matches.' : CDN_TEXTS.noDomains}</Paragraph>
      )}
      <Status data={data} />
    </>
  );
}

const MARKS = { ...STEP_MARKS, complete: STEP_MARKS.completed, action_required: '!' };

const STEPS_WIDTH = CDN_STEPS.map((name) => ` ! ${CDN_STEP_LABELS[name].label}`).join('').length;

function EntryLine({
  entry,
  longest,
  selected,
}: {
  readonly entry: CdnEntry;
  /** Of the order's names, so that the steps line up. */
  readonly longest: number;
  readonly selected: boolean;
}): ReactNode {
  // The name gives way, since the text below repeats it.
  const room = Math.min(longest, useContext(BodySizeContext).width - 3 - STEPS_WIDTH);
  return (
    <Line>
      <Said bold={selected}>{`${selected ? '▸' : ' '} ${fit(entry.name, room)} `}</Said>
      {CDN_STEPS.map((name) => {
        const { status } = entry.steps[name];
        return (
          <Said key={name} tone={status === 'pending' ? 'neutral' : statusOf(status).tone}>
            {` ${MARKS[status] ?? MARKS.in_progress} ${CDN_STEP_LABELS[name].label}`}
          </Said>
        );
      })}
    </Line>
  );
}

/** There is room for the records of one domain at a time. */
function Validation({ state: { order, busy }, send }: StepProps): ReactNode {
  const [turn, setTurn] = useState(0);
  const [isStatic, setStatic] = useState(false);
  const entries = order?.entries ?? [];
  const open = entries.filter(({ status }) => status !== 'complete');
  const entry = open[turn % open.length];
  const canBeStatic = entry !== undefined && hasStaticRouting(entry);
  useKeys('dialog', [
    entry &&
      stepToRetry(entry) !== undefined && {
        keys: ['r'],
        label: 'retry',
        run: () => send({ type: 'retry' }),
      },
    open.length > 1 && { keys: ['tab'], label: 'next domain', run: () => setTurn(turn + 1) },
    canBeStatic && {
      keys: ['s'],
      label: isStatic ? 'use CNAME' : 'use static IPs',
      run: () => setStatic(!isStatic),
    },
  ]);
  const values = (entry ? awaitedRecordsOf(entry, isStatic && canBeStatic) : []).flatMap(
    ({ name, type, value }, index) => [
      ...(index === 0 ? [{ label: 'Name', value: name }] : []),
      { label: type, value },
    ],
  );
  const longest = Math.max(...entries.map(({ name }) => name.length));
  return (
    <>
      {entries.map((each) => (
        <EntryLine key={each.name} entry={each} longest={longest} selected={each === entry} />
      ))}
      <Line />
      <Between
        taken={entries.length + 1}
        above={[{ text: entry && (busy ? 'Checking…' : entryText(entry)), tone: 'busy' }]}
      >
        <ValueList values={values} level="dialog" />
      </Between>
    </>
  );
}

function PaymentOrValidation(props: StepProps): ReactNode {
  const { order } = props.state;
  useKeys('dialog', [{ keys: ['esc'], label: 'quit wizard', run: props.onQuit }]);
  return order?.checkoutId ? <Payment order={order} /> : <Validation {...props} />;
}

function Finished({ state: { order } }: StepProps): ReactNode {
  const shell = useShell();
  const names = order?.entries.map(({ name }) => name) ?? [];
  const finish = (): void => {
    shell.dialog();
    shell.refresh();
    shell.say({
      text: `${CDN_STEP_TEXTS.finished.title}.`,
      tone: 'good',
      command: `panel cdn create ${names.join(' ')}`,
    });
  };
  useKeys('dialog', [{ keys: ['enter', 'esc'], label: hintOf(FINISH), run: finish }]);
  return names.map((name) => (
    <Paragraph key={name} tone="good">
      {name}
    </Paragraph>
  ));
}

const BODIES: Record<CdnWizardStep, (props: StepProps) => ReactNode> = {
  customer: Customer,
  domains: Domains,
  validation: PaymentOrValidation,
  finished: Finished,
};

function CdnSteps({ runner, onQuit }: WizardProps<Runner>): ReactNode {
  const state = useSyncExternalStore(runner.subscribe, runner.getState);
  const steps = cdnSteps(useShell().client.asStaff);
  const isOpen = state.provider !== undefined;
  useKeys('dialog', [
    state.step !== 'finished' && {
      keys: isOpen ? ['ctrl+x'] : ['esc'],
      label: 'quit wizard',
      quiet: true,
      run: onQuit,
    },
  ]);
  const [Body, { title, intro }] = [BODIES[state.step], cdnHeading(state)];
  const failure: Note = { text: state.failure, tone: 'bad' };
  if (!state.provider) return <Between above={[state.failure ? failure : { text: 'Loading…' }]} />;
  const about = state.step === 'domains' && `${CDN_TEXTS.dns} ${PROVIDER_TEXTS[state.provider]}`;
  return (
    <WizardPage
      steps={steps.map((name) => CDN_STEP_TEXTS[name].label)}
      current={steps.indexOf(state.step)}
      title={title}
      intro={intro}
      notes={[state.failure ? failure : { text: about, dim: true }]}
    >
      <Body state={state} send={(event) => void runner.send(event)} onQuit={onQuit} />
    </WizardPage>
  );
}

export function startCdnWizard(shell: Shell, domainId?: number): void {
  startWizard(shell, cdnFlow(domainId), CdnSteps);
}
