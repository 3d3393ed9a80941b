import { useQuery } from '@tanstack/react-query';
import type { ComponentProps, ReactNode } from 'react';
import type { Field } from '../../src/core/actions/action.ts';
import { useSession } from '../data/session.ts';
import { LoadFailure } from '../kit/Loaded.tsx';

interface KnownControlProps extends Omit<ComponentProps<'select'>, 'value'> {
  readonly field: Field;
  readonly value: string;
}

/** The values that the server knows for a field. One that it no longer offers stays while it is set. */
export function KnownControl({ field, value, ...select }: KnownControlProps): ReactNode {
  const { client } = useSession();
  const query = useQuery({ queryKey: ['known', field.name], queryFn: () => field.known?.(client) });
  const choices = query.data ?? [];
  const isListed = choices.some((choice) => choice.value === value);
  return (
    <>
      <select {...select} value={value} className="control">
        {!isListed && <option value={value}>{value || 'Choose…'}</option>}
        {choices.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
      </select>
      <LoadFailure query={query} />
    </>
  );
}
