import { useContext, useState, type ReactNode } from 'react';
import {
  invalidConfirmation,
  matchesConfirmation,
  type Confirmation,
} from '../../src/core/actions/action.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph, paragraphHeight } from '../kit/Line.tsx';
import { Between } from '../kit/Page.tsx';
import { Prompt } from '../kit/Prompt.tsx';
import { ValueList } from '../kit/ValueList.tsx';
import { BodySizeContext } from '../shell.ts';

interface Answers {
  onConfirm(): void;
  onCancel(): void;
}

function YesOrNo({ onConfirm, onCancel }: Answers): ReactNode {
  useKeys('dialog', [
    { keys: ['y'], label: 'yes', run: onConfirm },
    { keys: ['n', 'esc'], label: 'no', run: onCancel },
  ]);
  return <Paragraph dim>Press y for yes, or n for no.</Paragraph>;
}

function Typed({
  expected,
  noun,
  onConfirm,
  onCancel,
}: Answers & { expected: string; noun: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const [refused, setRefused] = useState(false);
  const enter = (): void => (matchesConfirmation(typed, expected) ? onConfirm() : setRefused(true));
  return (
    <>
      <Paragraph>{`Type "${expected}" to confirm.`}</Paragraph>
      <Prompt
        sign="›"
        verb="confirm"
        value={typed}
        onChange={setTyped}
        onEnter={enter}
        onCancel={onCancel}
      />
      {refused && <Paragraph tone="bad">{invalidConfirmation(noun, expected)}</Paragraph>}
    </>
  );
}

export function Confirm({
  question,
  typed,
  noun,
  ...answers
}: Confirmation & Answers & { noun: string }): ReactNode {
  const { width, height } = useContext(BodySizeContext);
  const taken =
    typed === undefined ? 2 : 2 + 2 * paragraphHeight(invalidConfirmation(noun, typed), width);
  return (
    <>
      {paragraphHeight(question, width) + taken <= height ? (
        <Paragraph tone="busy">{question}</Paragraph>
      ) : (
        // It scrolls, or the way to answer would be out of sight.
        <Between taken={taken}>
          <ValueList values={[{ label: '', value: question, tone: 'busy' }]} level="dialog" />
        </Between>
      )}
      <Line />
      {typed === undefined ? (
        <YesOrNo {...answers} />
      ) : (
        <Typed expected={typed} noun={noun} {...answers} />
      )}
    </>
  );
}
