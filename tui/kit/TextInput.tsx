import { Text } from 'ink';
import { useState, type ReactNode } from 'react';
import { printable } from '../../src/core/rules/text.ts';
import { useKeys } from '../keys/use-keys.ts';

interface Editing {
  readonly before: string[];
  readonly after: string[];
}

function edit({ before, after }: Editing, key: string): Editing | undefined {
  switch (key) {
    case 'left':
      return { before: before.slice(0, -1), after: [...before.slice(-1), ...after] };
    case 'right':
      return { before: [...before, ...after.slice(0, 1)], after: after.slice(1) };
    case 'home':
    case 'ctrl+a':
      return { before: [], after: [...before, ...after] };
    case 'end':
    case 'ctrl+e':
      return { before: [...before, ...after], after: [] };
    case 'backspace':
      return { before: before.slice(0, -1), after };
    case 'ctrl+u':
      return { before: [], after };
    case 'ctrl+w':
      return { before: [...before.join('').replace(/\S*\s*$/, '')], after };
    default:
      return [...key].length === 1 ? { before: [...before, key], after } : undefined;
  }
}

interface TextInputProps {
  readonly value: string;
  readonly width: number;
  readonly secret?: boolean;
  onChange(value: string): void;
}

export function shownText(value: string, secret?: boolean): string {
  return secret ? '•'.repeat([...value].length) : printable(value);
}

/** Drawn only while it has the focus. */
export function TextInput({ value, width, secret, onChange }: TextInputProps): ReactNode {
  const [fromEnd, setFromEnd] = useState(0);
  const characters = [...value];
  const cursor = Math.max(0, characters.length - fromEnd);
  const [before, after] = [characters.slice(0, cursor), characters.slice(cursor)];
  useKeys('field', [], (key) => {
    const next = edit({ before, after }, key);
    if (!next) return false;
    setFromEnd(next.after.length);
    const text = [...next.before, ...next.after].join('');
    if (text !== value) onChange(text);
    return true;
  });
  const show = (part: string[]): string => shownText(part.join(''), secret);
  return (
    <>
      {show(before.slice(-Math.max(1, width - 2)))}
      <Text inverse>{show(after.slice(0, 1)) || ' '}</Text>
      {show(after.slice(1))}
    </>
  );
}
