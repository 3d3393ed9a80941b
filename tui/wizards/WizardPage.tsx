import { Text } from 'ink';
import { useContext, type ReactNode } from 'react';
import { ACCENT, Line } from '../kit/Line.tsx';
import { Between, Page, type PageProps } from '../kit/Page.tsx';
import { BodySizeContext } from '../shell.ts';

interface StepperProps {
  readonly steps: readonly string[];
  readonly current: number;
}

/** Where the labels do not fit, only the present step has one. */
function Stepper({ steps, current }: StepperProps): ReactNode {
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

export function WizardPage({ steps, current, ...page }: StepperProps & PageProps): ReactNode {
  return (
    <Between taken={1}>
      <Stepper steps={steps} current={current} />
      <Page {...page} />
    </Between>
  );
}
