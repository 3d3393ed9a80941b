import type { ReactNode } from 'react';
import type { View } from '../../src/core/views/view.ts';
import { Details } from '../kit/Details.tsx';
import { ColumnDetail } from './Cell.tsx';

export function ViewDetails<Row>({
  view,
  row,
}: {
  readonly view: View<Row>;
  readonly row: Row;
}): ReactNode {
  return (
    <Details>
      {(view.details ?? view.columns).map((column) => (
        <ColumnDetail key={column.label} column={column} row={row} />
      ))}
    </Details>
  );
}
