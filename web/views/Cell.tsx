import type { ReactNode } from 'react';
import { NONE, type Column } from '../../src/core/views/view.ts';
import { Badge } from '../kit/Badge.tsx';
import { Copyable } from '../kit/CopyButton.tsx';
import { Detail } from '../kit/Details.tsx';

interface CellProps<Row> {
  readonly column: Column<Row>;
  readonly row: Row;
}

export function Cell<Row>({ column, row }: CellProps<Row>): ReactNode {
  const text = column.text(row);
  if (column.tone) return <Badge tone={column.tone(row)}>{text}</Badge>;
  if (column.copy && text !== NONE) return <Copyable label={column.label} value={text} />;
  return <span className={column.dim ? 'text-muted tabular-nums' : undefined}>{text}</span>;
}

/** One column of a view, as a line in a list of details. */
export function ColumnDetail<Row>(props: CellProps<Row>): ReactNode {
  return (
    <Detail label={props.column.label}>
      <Cell {...props} />
    </Detail>
  );
}
