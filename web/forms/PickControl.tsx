import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ComponentProps, type ReactNode } from 'react';
import type { Subject, Values } from '../../src/core/actions/action.ts';
import { PAGE_SIZE } from '../../src/core/rules/pagination.ts';
import { useSession } from '../data/session.ts';
import { LoadFailure } from '../kit/Loaded.tsx';

interface PickControlProps extends Omit<ComponentProps<'select'>, 'value'> {
  readonly subject: Subject;
  readonly within?: Values;
  readonly optional?: boolean;
  readonly value: string;
}

/** A list to pick from, which gets a search box once it is longer than one page. */
export function PickControl({
  subject,
  within,
  optional,
  value,
  ...select
}: PickControlProps): ReactNode {
  const { client } = useSession();
  const [text, setText] = useState<string>();
  const query = useQuery({
    queryKey: ['pick', { noun: subject.noun, within, text, value }],
    meta: { topics: [] },
    staleTime: 0,
    placeholderData: keepPreviousData,
    async queryFn() {
      const found = (await subject.search?.(client, text ?? '', within)) ?? [];
      const hasChosen = value === '' || found.some((row) => String(subject.idOf(row)) === value);
      return hasChosen ? found : [...(await subject.find(client, value, {})), ...found];
    },
  });
  const rows = query.data ?? [];
  const prompt = query.data?.length === 0 ? `No ${subject.noun} to choose` : 'Choose…';
  return (
    <div className="space-y-2">
      {(text !== undefined || rows.length >= PAGE_SIZE) && (
        <input
          type="search"
          aria-label={`Search for a ${subject.noun}`}
          placeholder="Search"
          value={text ?? ''}
          onChange={(event) => setText(event.target.value)}
          className="control"
        />
      )}
      <select {...select} value={value} className="control">
        <option value="">{optional ? 'Not set' : prompt}</option>
        {rows.map((row) => (
          <option key={row.id} value={subject.idOf(row)}>
            {subject.describe(row)}
          </option>
        ))}
      </select>
      <LoadFailure query={query} />
    </div>
  );
}
