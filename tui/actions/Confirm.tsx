import { useState, type ReactNode } from 'react';
import {
  invalidConfirmation,
  matchesConfirmation,
  type Confirmation,
} from '../../src/core/actions/action.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph } from '../kit/Line.tsx';
import { Prompt } from '../kit/Prompt.tsx';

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
  return (
    <>
      <Paragraph tone="busy">{question}</Paragraph>
      <Line />
      {typed === undefined ? (
        <YesOrNo {...answers} />
      ) : (
        <Typed expected={typed} noun={noun} {...answers} />
      )}
    </>
  );
}
