import { onceWarning, type Fact } from '../../src/core/actions/action.ts';
import { printable, printableJson } from '../../src/core/rules/text.ts';
import { listNotice, visibleColumns, type Column, type View } from '../../src/core/views/view.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import type { Io } from '../../src/terminal/io.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { parameter, type CommandContext } from '../command.ts';
import type { Cell } from './table.ts';

export const OUTPUT_FLAGS = [
  parameter('--json', 'Print JSON'),
  parameter('--fields <a,b>', 'Print only these JSON fields'),
];

type Printing = Pick<CommandContext, 'given' | 'io'>;
type Flat = Record<string, unknown>;

export function wantsData({ given }: Printing): boolean {
  return given.json === true || given.fields !== undefined;
}

/** A hint or message for the person, which stays out of a pipe. */
export function tell(io: Io, message: string | null | undefined): void {
  if (message) io.stderr.write(`${printable(message)}\n`);
}

export async function printCells(io: Io, rows: Cell[][], header?: string[]): Promise<void> {
  const lines = io.stdout.isTTY
    ? (await import('./table.ts')).drawTable(io, rows, header)
    : rows.map((row) => row.map(({ text }) => printable(text)).join('\t'));
  io.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

export function fieldNames(given: Printing['given']): string[] | undefined {
  return textOf(given, 'fields')
    ?.split(/[\s,]+/)
    .filter(Boolean);
}

function narrow({ given }: Printing, rows: readonly Flat[]): readonly Flat[] {
  const names = fieldNames(given);
  if (!names) return rows;
  const known = [...new Set(rows.flatMap(Object.keys))];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown && rows.length > 0) {
    throw new UsageError(`There is no field "${unknown}". The fields are: ${known.join(', ')}`);
  }
  return rows.map((row) => Object.fromEntries(names.map((name) => [name, row[name] ?? null])));
}

function rawCell(value: unknown): Cell {
  return { text: typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value) };
}

/** JSON, or with `--fields` alone the bare values of those fields. */
export async function printData(
  printing: Printing,
  data: object | readonly object[],
): Promise<void> {
  const { given, io } = printing;
  const rows = narrow(printing, [data].flat() as Flat[]);
  if (given.json) io.stdout.write(`${printableJson(Array.isArray(data) ? rows : rows[0])}\n`);
  else
    await printCells(
      io,
      rows.map((row) => Object.values(row).map(rawCell)),
    );
}

function cellOf<Row>(column: Column<Row>, row: Row): Cell {
  return { text: column.text(row), tone: column.tone?.(row), dim: column.dim };
}

interface Shown<Row> {
  readonly view: View<Row>;
  readonly asStaff?: boolean;
}

type Listed = { readonly id: number | string };

export async function printRows<Row extends Listed>(
  printing: Printing,
  { view, asStaff = false }: Shown<Row>,
  rows: readonly Row[],
): Promise<void> {
  if (wantsData(printing)) return printData(printing, rows);
  if (rows.length === 0) return tell(printing.io, view.empty);
  const columns = visibleColumns(view.columns, asStaff);
  const cells = rows.map((row) => [
    { text: `${row.id}`, dim: true },
    ...columns.map((c) => cellOf(c, row)),
  ]);
  await printCells(printing.io, cells, ['ID', ...columns.map(({ label }) => label.toUpperCase())]);
  tell(printing.io, listNotice(view, rows));
}

export async function printRow<Row extends Listed>(
  printing: Printing,
  { view, asStaff = false }: Shown<Row>,
  row: Row,
): Promise<void> {
  if (wantsData(printing)) return printData(printing, row);
  const id: Column<Row> = { label: 'ID', text: () => `${row.id}` };
  const columns = [id, ...visibleColumns(view.details ?? view.columns, asStaff)];
  await printCells(
    printing.io,
    columns.map((column) => [{ text: column.label, dim: true }, cellOf(column, row)]),
  );
  tell(printing.io, view.notice?.(row));
}

export async function printFacts(io: Io, facts: readonly Omit<Fact, 'key'>[]): Promise<void> {
  await printCells(
    io,
    facts.map(({ label, value }) => [{ text: label, dim: true }, { text: value }]),
  );
  tell(io, onceWarning(facts));
}
