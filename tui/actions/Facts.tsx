import type { ReactNode } from 'react';
import { onceWarning, type Fact } from '../../src/core/actions/action.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph } from '../kit/Line.tsx';
import { ValueList } from '../kit/ValueList.tsx';

export function Facts({
  facts,
  onClose,
}: {
  readonly facts: readonly Fact[];
  onClose(): void;
}): ReactNode {
  useKeys('dialog', [{ keys: ['enter', 'esc'], label: 'close', run: onClose }]);
  const warning = onceWarning(facts);
  return (
    <>
      <ValueList values={facts} height={facts.length} level="dialog" />
      <Line />
      {warning && <Paragraph tone="busy">{warning}</Paragraph>}
    </>
  );
}
