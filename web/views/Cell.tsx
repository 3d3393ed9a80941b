import type { ReactNode } from 'react';
import { NONE, type Column } from '../../src/core/views/view.ts';
import { Badge } from '../kit/Badge.tsx';
import { Copyable } from '../kit/CopyButton.tsx';
import { Detail } from '../kit/Details.tsx';

interface CellProps<Row> {
  readonly column: Column<Row>;
  readonly row: Row;
}

const NUMBER_OR_TIME = /^[A-Z]{0,3}[\d :-]{1,20}$/;

export function Cell<Row>({ column, row }: CellProps<Row>): ReactNode {
  const text = column.text(row);
  if (column.tone) return <Badge tone={column.tone(row)}>{text}</Badge>;
  if (column.copy && text !== NONE) return <Copyable label={column.label} value={text} />;
  const wrapping = NUMBER_OR_TIME.test(text) ? 'whitespace-nowrap' : '';
  if (!column.dim) return <span className={wrapping}>{text}</span>;
  return <span className={`text-muted tabular-nums ${wrapping}`}>{text}</span>;
}

/** Some columns side by side, as on a card. */
export function ColumnRow<Row>({
  columns,
  row,
}: {
  readonly columns: readonly Column<Row>[];
  readonly row: Row;
}): ReactNode {
  return (
    <dl className="flex flex-wrap gap-x-10 gap-y-2">
      {columns.map((column) => (
        <div key={column.label} className="min-w-0">
          <dt className="text-xs text-muted">{column.label}</dt>
          <dd className="wrap-anywhere">
            <Cell column={column} row={row} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** One column of a view, as a line in a list of details. */
export function ColumnDetail<Row>(props: CellProps<Row>): ReactNode {
  return (
    <Detail label={props.column.label}>
      <Cell {...props} />
    </Detail>
  );
}
