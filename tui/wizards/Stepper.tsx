import { Text } from 'ink';
import { useContext, type ReactNode } from 'react';
import { ACCENT, Line } from '../kit/Line.tsx';
import { BodySizeContext } from '../shell.ts';

/** Where the labels do not fit, only the present step has one. */
export function Stepper({
  steps,
  current,
}: {
  readonly steps: readonly string[];
  readonly current: number;
}): ReactNode {
  const fits = steps.join('  0 ').length + 4 <= useContext(BodySizeContext).width;
  return (
    <Line>
      {steps.map((label, index) => (
        <Text
          key={label}
          {...(index === current ? { color: ACCENT, bold: true } : { dimColor: true })}
        >
          {index === current ? `  ● ${label}` : `  ${index + 1}${fits ? ` ${label}` : ''}`}
        </Text>
      ))}
    </Line>
  );
}
