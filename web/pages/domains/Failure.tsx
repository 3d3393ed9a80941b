import type { ReactNode } from 'react';
import { splitRefusal } from '../../../src/core/rules/refusals.ts';
import { Notice } from '../../kit/Notice.tsx';

interface FailureProps {
  readonly text: string | null | undefined;
  readonly action?: ReactNode;
}

/** A certificate authority's own words quote long addresses and say little to a customer, so they are folded away. */
export function Failure({ text, action }: FailureProps): ReactNode {
  const { advice, words } = splitRefusal(text ?? '');
  return (
    <>
      <Notice tone="bad" action={action}>
        {advice}
      </Notice>
      {words && (
        <details>
          <summary className="cursor-pointer py-1">The authority's own words</summary>
          <p className="mt-2 rounded bg-raised p-3 font-mono text-xs wrap-anywhere">{words}</p>
        </details>
      )}
    </>
  );
}
