import { useContext, type ReactNode } from 'react';
import type { Identified } from '../../src/core/actions/action.ts';
import { printable } from '../../src/core/rules/text.ts';
import type { Column } from '../../src/core/views/view.ts';
import { COLUMN_GAP, columnWidths, fit } from '../../src/terminal/table-layout.ts';
import { BodySizeContext } from '../shell.ts';
import { Line, Said, SelectableLine } from './Line.tsx';

interface TableProps<Row> {
  readonly columns: readonly Column<Row>[];
  /** Only the rows that are on screen. */
  readonly rows: readonly Row[];
  readonly selected: Row | undefined;
}

export function Table<Row extends Identified>({
  columns,
  rows,
  selected,
}: TableProps<Row>): ReactNode {
  const { width } = useContext(BodySizeContext);
  const header = columns.map(({ label }) => label.toUpperCase());
  const texts = rows.map((row) => columns.map((column) => printable(column.text(row))));
  const widths = columnWidths([header, ...texts], width - 2);
  const cell = (text: string, column: number): string =>
    fit(text, widths[column] ?? 0) + (column < columns.length - 1 ? ' '.repeat(COLUMN_GAP) : '');
  return (
    <>
      <Line>
        <Said dim>{`  ${header.map(cell).join('')}`}</Said>
      </Line>
      {rows.map((row) => (
        <SelectableLine key={row.id} selected={row === selected}>
          {columns.map((column, index) => (
            <Said
              key={column.label}
              {...(row !== selected && { tone: column.tone?.(row), dim: column.dim })}
            >
              {cell(printable(column.text(row)), index)}
            </Said>
          ))}
        </SelectableLine>
      ))}
    </>
  );
}
