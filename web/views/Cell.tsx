import type { ReactNode } from 'react';
import { NONE, type Column } from '../../src/core/views/view.ts';
import { Badge } from '../kit/Badge.tsx';
import { Copyable } from '../kit/CopyButton.tsx';
import { Detail } from '../kit/Details.tsx';

interface CellProps<Row> {
  readonly column: Column<Row>;
  readonly row: Row;
}

/** A time, a document's number, or a number with its unit. */
const FIGURE = /^[A-Z]{0,3}[\d :.,-]{1,20}[a-zA-Z]{0,5}$/;

/** Such as a fingerprint, which would otherwise widen its table past the window. */
const LONG_WORD = /\S{32}/;

export function Cell<Row>({ column, row }: CellProps<Row>): ReactNode {
  const text = column.text(row);
  if (column.tone) return <Badge tone={column.tone(row)}>{text}</Badge>;
  if (column.copy && text !== NONE) return <Copyable label={column.label} value={text} />;
  const lines = column.lines?.(row) ?? [];
  if (lines.length > 1) return <span className="whitespace-pre-line">{lines.join('\n')}</span>;
  const dim = column.dim ? 'text-muted' : '';
  if (!FIGURE.test(text))
    return <span className={LONG_WORD.test(text) ? `${dim} wrap-anywhere` : dim}>{text}</span>;
  return <span className={`whitespace-nowrap ${dim && `${dim} tabular-nums`}`}>{text}</span>;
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
