import { useContext, type ReactNode } from 'react';
import type { Identified } from '../../src/core/actions/action.ts';
import { printable } from '../../src/core/rules/text.ts';
import type { Column } from '../../src/core/views/view.ts';
import { COLUMN_GAP, columnWidths, fit } from '../../src/terminal/table-layout.ts';
import { BodySizeContext } from '../shell.ts';
import { Line, More, Said, SelectableLine } from './Line.tsx';
import { wrap } from './wrap.ts';

/** Under the table, for the whole of what the selected row had to cut. */
const UNCUT_ROWS = 2;

/** The rows that a table needs besides its own: those, and the header. */
export const TABLE_MARGIN = UNCUT_ROWS + 1;

interface TableProps<Row> {
  readonly columns: readonly Column<Row>[];
  /** Only the rows that are on screen. */
  readonly rows: readonly Row[];
  /** With those that have scrolled away. */
  readonly all?: readonly Row[];
  readonly selected: Row | undefined;
}

function textsOf<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string[][] {
  return [
    columns.map(({ label }) => label.toUpperCase()),
    ...rows.map((row) => columns.map((column) => printable(column.text(row)))),
  ];
}

/** Minor columns go, from the right, before any text is cut. */
function fittingColumns<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  width: number,
): readonly Column<Row>[] {
  const widths = columnWidths(textsOf(columns, rows), Infinity);
  let excess = widths.reduce((sum, own) => sum + own + COLUMN_GAP, -COLUMN_GAP) - width;
  return columns.reduceRight<Column<Row>[]>((kept, column, index) => {
    if (excess <= 0 || !column.minor) return [column, ...kept];
    excess -= (widths[index] ?? 0) + COLUMN_GAP;
    return kept;
  }, []);
}

export function Table<Row extends Identified>({
  columns: offered,
  rows,
  all = rows,
  selected,
}: TableProps<Row>): ReactNode {
  const width = useContext(BodySizeContext).width - 2;
  if (rows.length === 0) return <Line />;
  const columns = fittingColumns(offered, rows, width);
  const [header = [], ...texts] = textsOf(columns, rows);
  const widths = columnWidths([header, ...texts], width);
  const cell = (text: string, column: number): string =>
    fit(text, widths[column] ?? 0) + (column < columns.length - 1 ? ' '.repeat(COLUMN_GAP) : '');
  const cut = texts[rows.findIndex((row) => row === selected)]?.filter(
    (text, column) => !cell(text, column).startsWith(text),
  );
  return (
    <>
      <Line>
        <Said dim>{`  ${header.map(cell).join('')}`}</Said>
      </Line>
      {rows.map((row, at) => (
        <SelectableLine key={row.id} selected={row === selected}>
          {columns.map((column, index) => (
            <Said
              key={column.label}
              {...(row !== selected && { tone: column.tone?.(row), dim: column.dim })}
            >
              {cell(texts[at]?.[index] ?? '', index)}
            </Said>
          ))}
        </SelectableLine>
      ))}
      <More all={all} visible={rows} />
      {wrap(cut?.join(' · ') ?? '', width - 2, UNCUT_ROWS).map((text, index) => (
        <Line key={index}>
          <Said dim>{`  ${index === 0 ? '↳' : ' '} ${text}`}</Said>
        </Line>
      ))}
    </>
  );
}
