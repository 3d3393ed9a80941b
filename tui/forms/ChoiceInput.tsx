import { Text } from 'ink';
import type { ReactNode } from 'react';
import type { Choice } from '../../src/core/actions/action.ts';
import { printable } from '../../src/core/rules/text.ts';
import { useKeys } from '../keys/use-keys.ts';

interface ChoiceInputProps {
  readonly choices: readonly Choice[];
  readonly value: string;
  readonly width: number;
  onChange(value: string): void;
}

export function ChoiceInput({ choices, value, width, onChange }: ChoiceInputProps): ReactNode {
  const index = choices.findIndex((choice) => choice.value === value);
  const step = (by: number) => () =>
    onChange(choices.at((index + by) % choices.length)?.value ?? value);
  useKeys('field', [
    choices.length > 1 && { keys: ['right', ' '], label: 'next choice', run: step(1) },
    { keys: ['left'], label: 'previous', quiet: true, run: step(-1) },
  ]);
  const allFit = choices.reduce((sum, { label }) => sum + label.length + 2, 0) <= width;
  if (!allFit)
    return `‹ ${printable(choices[index]?.label ?? value)} ›  ${index + 1} of ${choices.length}`;
  return choices.map((choice) => (
    <Text key={choice.value} inverse={choice.value === value} dimColor={choice.value !== value}>
      {printable(choice.value === value ? `[${choice.label}]` : ` ${choice.label} `)}
    </Text>
  ));
}
