import { Text } from 'ink';
import type { ReactNode } from 'react';
import { ACCENT } from './Line.tsx';

interface TabsProps {
  readonly labels: readonly string[];
  readonly current: number;
  readonly width: number;
}

/** Where they do not all fit, the row moves along with the current one, and arrows say so. */
export function Tabs({ labels, current, width }: TabsProps): ReactNode {
  const texts = labels.map((label, index) => (index === current ? `  [${label}]` : `  ${label}`));
  let [from, to] = [0, texts.length];
  const marks = (): string[] => [from > 0 ? '  ‹' : '', to < texts.length ? '  ›' : ''];
  while (to - from > 1 && [...texts.slice(from, to), ...marks()].join('').length > width) {
    if (to - 1 > current) to--;
    else from++;
  }
  const [before, after] = marks();
  return (
    <>
      <Text dimColor>{before + texts.slice(from, current).join('')}</Text>
      <Text color={ACCENT}>{texts[current]}</Text>
      <Text dimColor>{texts.slice(current + 1, to).join('') + after}</Text>
    </>
  );
}
