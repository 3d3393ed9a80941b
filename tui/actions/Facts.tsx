import { Text } from 'ink';
import { useContext, type ReactNode } from 'react';
import { joinedFacts, onceWarning, type Fact } from '../../src/core/actions/action.ts';
import { qrLines } from '../../src/core/rules/qr.ts';
import { countOf } from '../../src/core/rules/text.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Line } from '../kit/Line.tsx';
import { Between } from '../kit/Page.tsx';
import { ValueList } from '../kit/ValueList.tsx';
import { BodySizeContext } from '../shell.ts';

const WARNING_ROWS = 2;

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
  const lacking = lines.length + facts.length + WARNING_ROWS - height;
  const code = lacking > 0 ? [] : lines;
  const noCode =
    qr &&
    lacking > 0 &&
    `The QR code needs ${countOf(lacking, 'more row')} in this window. You can type this into the app instead.`;
  return (
    <>
      {code.map((line, index) => (
        <Line key={index}>
          {'  '}
          <Text color="black" backgroundColor="whiteBright">
            {line}
          </Text>
        </Line>
      ))}
      <Between
        taken={code.length + 1}
        above={[{ text: noCode, dim: true }]}
        below={[{ text: warning, tone: 'busy' }]}
      >
        <ValueList values={joinedFacts(facts)} level="dialog" />
        <Line />
      </Between>
    </>
  );
}
