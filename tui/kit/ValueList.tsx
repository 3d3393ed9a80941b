import type { ReactNode } from 'react';
import type { Column, Tone } from '../../src/core/views/view.ts';
import type { Layer } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { useShell } from '../shell.ts';
import { Said, SelectableLine } from './Line.tsx';

export interface LabelledValue {
  readonly label: string;
  readonly value: string;
  readonly tone?: Tone;
  /** What `c` copies, where the value is only a part of it. */
  readonly copied?: string;
}

export function valuesOf<Row>(columns: readonly Column<Row>[], row: Row): LabelledValue[] {
  return columns.map((column) => ({
    label: column.label,
    value: column.text(row),
    tone: column.tone?.(row),
  }));
}

interface ValueListProps {
  readonly values: readonly LabelledValue[];
  readonly height: number;
  readonly level: Layer['level'];
}

/** Labelled values, of which the selected one can be copied. */
export function ValueList({ values, height, level }: ValueListProps): ReactNode {
  const shell = useShell();
  const lines = values.map((value, index) => ({ ...value, index }));
  const { selected, visible, bindings } = useSelection(lines, (line) => line.index, height);
  useKeys(level, [
    selected && {
      keys: ['c'],
      label: 'copy',
      run: () => shell.copy(selected.copied ?? selected.value),
    },
    ...bindings,
  ]);
  const labelWidth = Math.max(...values.map(({ label }) => label.length)) + 2;
  return visible.map((line) => (
    <SelectableLine key={line.index} selected={line === selected}>
      <Said dim={line !== selected}>{line.label.padEnd(labelWidth)}</Said>
      <Said tone={line === selected ? undefined : line.tone}>{line.value}</Said>
    </SelectableLine>
  ));
}
