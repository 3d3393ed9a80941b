import { Chalk } from 'chalk';
import { printable } from '../../src/core/rules/text.ts';
import type { Tone } from '../../src/core/views/view.ts';
import { TONE_COLORS } from '../../src/terminal/colors.ts';
import type { Io } from '../../src/terminal/io.ts';
import { COLUMN_GAP, columnWidths, fit } from '../../src/terminal/table-layout.ts';

export interface Cell {
  readonly text: string;
  readonly tone?: Tone;
  readonly dim?: boolean;
}

/** A list, which has a header, is fitted to the terminal. Values that stand alone are never cut. */
export function drawTable({ stdout, env }: Io, rows: Cell[][], header?: string[]): string[] {
  const chalk = new Chalk({ level: env.NO_COLOR || env.TERM === 'dumb' ? 0 : 1 });
  const all: Cell[][] = header ? [header.map((text) => ({ text, dim: true })), ...rows] : rows;
  const texts = all.map((row) => row.map(({ text }) => printable(text)));
  const widths = columnWidths(texts, header ? stdout.columns || 80 : Infinity);
  const paint = (text: string, { tone, dim }: Cell): string =>
    tone ? chalk[TONE_COLORS[tone]](text) : dim ? chalk.dim(text) : text;
  return all.map((row) =>
    row
      .map((cell, column) => {
        const fitted = fit(printable(cell.text), widths[column] ?? 0);
        return paint(column === row.length - 1 ? fitted.trimEnd() : fitted, cell);
      })
      .join(' '.repeat(COLUMN_GAP)),
  );
}
