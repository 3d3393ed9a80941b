import { useState, type ReactNode } from 'react';
import type { Field, Values } from '../../src/core/actions/action.ts';
import type { FieldErrors } from '../../src/core/api/errors.ts';
import { fieldErrors } from '../../src/core/api/inputs.ts';
import type { ListOperation } from '../../src/core/client/paging.ts';
import { filterInput, formFilters, tabsOf } from '../../src/core/views/filters.ts';
import type { View } from '../../src/core/views/view.ts';
import { Form } from '../forms/Form.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { Said } from '../kit/Line.tsx';
import { Page } from '../kit/Page.tsx';
import { Tabs } from '../kit/Tabs.tsx';
import { useShell } from '../shell.ts';

interface ListQuery {
  /** What the tabs, the filters and the order add to the list's input. */
  readonly input: Values;
  readonly bindings: (Binding | false | undefined)[];
  /** For what is left of the title line. */
  summary(width: number): ReactNode;
  readonly isFiltered: boolean;
}

const ORDERS = [
  { label: '', input: {} },
  { label: 'Z to A', input: { sort: 'title', direction: 'desc' } },
  { label: 'newest first', input: { sort: 'date', direction: 'desc' } },
  { label: 'oldest first', input: { sort: 'date', direction: 'asc' } },
];

interface FilterFormProps {
  readonly fields: readonly Field[];
  readonly initial: Values;
  check(values: Values): FieldErrors;
  onDone(values: Values): void;
}

function FilterForm({ fields, initial, check, onDone }: FilterFormProps): ReactNode {
  const [{ values, errors }, setState] = useState({ values: initial, errors: {} });
  const submit = (): void => {
    const found = check(values);
    if (Object.keys(found).length > 0) setState({ values, errors: found });
    else onDone(values);
  };
  return (
    <Page title="Filters">
      <Form
        {...{ fields, values, errors }}
        submitsAnywhere
        submit={{ label: 'apply', run: submit }}
        cancel={{ label: 'cancel', run: () => onDone(initial) }}
        onChange={(name, value) => setState({ values: { ...values, [name]: value }, errors: {} })}
      />
    </Page>
  );
}

export function useListQuery<Row>(view: View<Row>, operation: ListOperation<Row>): ListQuery {
  const shell = useShell();
  const [tabs, fields] = [tabsOf(view), formFilters(view)];
  const [tab, setTab] = useState(0);
  const [order, setOrder] = useState(0);
  const [values, setValues] = useState<Values>(() =>
    Object.fromEntries(fields.map(({ name }) => [name, ''])),
  );
  const choices = tabs?.choices ?? [];
  const turn = (by: number) => () => setTab((tab + by + choices.length) % choices.length);
  const apply = (chosen: Values): void => {
    setValues(chosen);
    shell.dialog();
  };
  const check = (chosen: Values): FieldErrors =>
    fieldErrors(operation.input, filterInput(view, chosen));
  const form = <FilterForm fields={fields} initial={values} check={check} onDone={apply} />;
  const set = fields.filter(({ name }) => values[name]);
  const notes = [
    ORDERS[order]?.label,
    ...set.map(({ name, label }) => `${label}: ${String(values[name])}`),
  ]
    .flatMap((note) => (note ? `  ${note}` : []))
    .join('');

  return {
    input: {
      ...filterInput(view, { ...values, ...(tabs && { [tabs.name]: choices[tab]?.value }) }),
      ...ORDERS[order]?.input,
    },
    isFiltered: tab > 0 || set.length > 0,
    bindings: [
      tabs && { keys: ['tab', 'right'], label: 'next tab', run: turn(1) },
      tabs && { keys: ['shift+tab', 'left'], label: 'previous tab', quiet: true, run: turn(-1) },
      fields.length > 0 && { keys: ['f'], label: 'filters', run: () => shell.dialog(form) },
      'sort' in operation.input.shape && {
        keys: ['s'],
        label: 'sort',
        quiet: true,
        run: () => setOrder((order + 1) % ORDERS.length),
      },
    ],
    summary: (width) => (
      <>
        <Tabs
          labels={choices.map(({ label }) => label)}
          current={tab}
          width={width - notes.length}
        />
        <Said dim>{notes}</Said>
      </>
    ),
  };
}
