import type { ReactNode } from 'react';
import { fieldErrors } from '../../src/core/api/inputs.ts';
import type { Operation } from '../../src/core/api/operation.ts';
import { filterInput, formFilters, tabsOf } from '../../src/core/views/filters.ts';
import type { View } from '../../src/core/views/view.ts';
import { Form } from '../forms/Form.tsx';
import { Button } from '../kit/Button.tsx';
import { TabLinks } from '../kit/Tabs.tsx';
import type { ListAddress } from './use-list-address.ts';

interface FiltersProps {
  readonly view: Pick<View, 'title' | 'filters'>;
  readonly operation: Operation;
  readonly address: ListAddress;
}

export function FilterTabs({ view, address }: Omit<FiltersProps, 'operation'>): ReactNode {
  const tabs = tabsOf(view);
  if (!tabs) return null;
  const current = address.members[tabs.name] || tabs.initial;
  return (
    <TabLinks
      label={`${view.title}: which to list`}
      tabs={tabs.choices.map(({ value, label }) => ({
        label,
        to: address.linkWith({ [tabs.name]: value === tabs.initial ? '' : value }),
        current: value === current,
      }))}
    />
  );
}

export function FilterForm({ view, operation, address }: FiltersProps): ReactNode {
  const fields = formFilters(view);
  if (fields.length === 0) return null;
  const initial = Object.fromEntries(fields.map(({ name }) => [name, address.members[name] ?? '']));
  const isSet = Object.values(initial).some(Boolean);
  const cleared = Object.fromEntries(fields.map(({ name }) => [name, '']));
  return (
    <details open={isSet} className="rounded-lg border bg-surface px-4 py-2.5">
      <summary className="cursor-pointer font-medium">Filters</summary>
      <div className="py-3">
        <Form
          columns={3}
          initial={initial}
          fields={() => fields}
          check={(values) => fieldErrors(operation.input, filterInput(view, values))}
          submit={(values) => Promise.resolve(void address.change(values as typeof initial))}
          footer={() => (
            <div className="flex justify-end gap-2">
              {isSet && <Button onClick={() => address.change(cleared)}>Clear</Button>}
              <Button type="submit" look="primary">
                Apply
              </Button>
            </div>
          )}
        />
      </div>
    </details>
  );
}
