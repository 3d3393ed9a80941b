import { Text } from 'ink';
import { useContext, type ReactNode } from 'react';
import { joinedFacts, onceWarning, type Fact } from '../../src/core/actions/action.ts';
import { qrLines } from '../../src/core/rules/qr.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph } from '../kit/Line.tsx';
import { ValueList } from '../kit/ValueList.tsx';
import { BodySizeContext } from '../shell.ts';

const TITLE_AND_WARNING = 4;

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
  const { height } = useContext(BodySizeContext);
  const free = height - TITLE_AND_WARNING;
  const fits = free >= lines.length + facts.length;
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
      {!fits && qr && (
        <Paragraph dim>
          The QR code needs a taller window. You can type this into the app instead.
        </Paragraph>
      )}
      <ValueList
        values={joinedFacts(facts)}
        height={Math.max(2, free - (fits ? lines.length : Number(qr !== undefined)))}
        level="dialog"
      />
      <Line />
      {warning && <Paragraph tone="busy">{warning}</Paragraph>}
    </>
  );
}
