import { useContext, type ReactNode } from 'react';
import type { Column, Tone } from '../../src/core/views/view.ts';
import type { Layer } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { BodySizeContext, useShell } from '../shell.ts';
import { More, roomFor, Said, SelectableLine } from './Line.tsx';
import { wrap } from './wrap.ts';

export interface LabelledValue {
  /** With none, the value is running text, and has the whole width. */
  readonly label: string;
  readonly value: string;
  readonly tone?: Tone;
}

export function valuesOf<Row>(columns: readonly Column<Row>[], row: Row): LabelledValue[] {
  return columns.map((column) => ({
    label: column.label,
    value: column.text(row),
    tone: column.tone?.(row),
  }));
}

/** A log, a mail or a command's output, after an empty line. */
export function textLines(lines: readonly string[]): LabelledValue[] {
  return lines.length > 0 ? ['', ...lines].map((value) => ({ label: '', value })) : [];
}

/** A longer label is not lined up with, so that it leaves the other values their room. */
const LONGEST_LABEL = 30;

interface ShownLine extends LabelledValue {
  /** The value of which this line is a part. */
  readonly whole: string;
}

function linesOf(values: readonly LabelledValue[], width: number): ShownLine[] {
  const lengths = values.map(({ label }) => label.length).filter((own) => own <= LONGEST_LABEL);
  const column = Math.max(0, ...lengths) + 2;
  return values.flatMap(({ label, value: whole, tone }) => {
    const start = Math.max(column, label.length + 2);
    const isBeside = start === column || start + whole.length <= width;
    const indent = label === '' ? 0 : isBeside ? start : column;
    const pieces = whole.split('\n').flatMap((part) => wrap(part, width - indent));
    const [first = '', ...further] = isBeside || label === '' ? pieces : ['', ...pieces];
    return [
      { label: label.padEnd(indent), value: first, tone, whole },
      ...further.map((value) => ({ label: ' '.repeat(indent), value, tone, whole })),
    ];
  });
}

interface ValueListProps {
  readonly values: readonly LabelledValue[];
  readonly level: Layer['level'];
}

/** Labelled values, of which the selected one can be copied. A long one takes several lines. */
export function ValueList({ values, level }: ValueListProps): ReactNode {
  const shell = useShell();
  const { width, height } = useContext(BodySizeContext);
  const lines = linesOf(values, width - 2).map((line, index) => ({ ...line, index }));
  const room = roomFor(lines.length, height);
  const { selected, visible, bindings } = useSelection(lines, (line) => line.index, room);
  useKeys(level, [
    selected && { keys: ['c'], label: 'copy', run: () => shell.copy(selected.whole) },
    ...bindings,
  ]);
  return (
    <>
      {visible.map((line) => (
        <SelectableLine key={line.index} selected={line === selected}>
          <Said dim={line !== selected}>{line.label}</Said>
          <Said tone={line === selected ? undefined : line.tone}>{line.value}</Said>
        </SelectableLine>
      ))}
      <More all={lines} visible={visible} />
    </>
  );
}
