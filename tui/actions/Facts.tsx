import { Text } from 'ink';
import { useContext, type ReactNode } from 'react';
import { onceWarning, type Fact } from '../../src/core/actions/action.ts';
import { qrLines } from '../../src/core/rules/qr.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph } from '../kit/Line.tsx';
import { ValueList } from '../kit/ValueList.tsx';
import { wrappedValues } from '../kit/wrapped-values.ts';
import { BodySizeContext } from '../shell.ts';

export function Facts({
  facts,
  onClose,
}: {
  readonly facts: readonly Fact[];
  onClose(): void;
}): ReactNode {
  useKeys('dialog', [{ keys: ['enter', 'esc'], label: 'close', run: onClose }]);
  const warning = onceWarning(facts);
  const qr = facts.find((fact) => fact.qr)?.qr;
  const lines = qr ? qrLines(qr) : [];
  const { width, height } = useContext(BodySizeContext);
  const longestLabel = Math.max(...facts.map(({ label }) => label.length));
  // What a QR code holds is left on one line, so that the code has room.
  const values = facts.flatMap((fact) => (qr ? fact : wrappedValues(fact, width, longestLabel)));
  const fits = height >= lines.length + values.length + 4;
  return (
    <>
      {fits &&
        lines.map((line, index) => (
          <Line key={index}>
            {'  '}
            <Text color="black" backgroundColor="whiteBright">
              {line}
            </Text>
          </Line>
        ))}
      {!fits && qr && <Paragraph dim>A taller window would show a QR code.</Paragraph>}
      <ValueList
        values={values}
        height={Math.min(values.length, Math.max(1, height - 4))}
        level="dialog"
      />
      <Line />
      {warning && <Paragraph tone="busy">{warning}</Paragraph>}
    </>
  );
}
