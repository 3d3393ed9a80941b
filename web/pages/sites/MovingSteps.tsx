import type { ReactNode } from 'react';
import { MOVING_STEPS } from '../../../src/core/actions/moving.ts';

export function MovingSteps(): ReactNode {
  return (
    <ol className="list-decimal space-y-2 pl-5">
      {MOVING_STEPS.map((step) => (
        <li key={step}>{step}</li>
      ))}
    </ol>
  );
}
