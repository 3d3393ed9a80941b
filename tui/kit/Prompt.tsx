import { useContext, type ReactNode } from 'react';
import { useKeys } from '../keys/use-keys.ts';
import { BodySizeContext } from '../shell.ts';
import { Line, Said } from './Line.tsx';
import { TextInput } from './TextInput.tsx';

interface PromptProps {
  readonly sign: string;
  readonly value: string;
  /** What Enter does, in a word. */
  readonly verb: string;
  onChange(value: string): void;
  onEnter(): void;
  onCancel(): void;
}

/** One line of typing. */
export function Prompt({ sign, value, verb, onChange, onEnter, onCancel }: PromptProps): ReactNode {
  const { width } = useContext(BodySizeContext);
  useKeys('dialog', [
    { keys: ['enter'], label: verb, run: onEnter },
    { keys: ['esc'], label: 'cancel', run: onCancel },
  ]);
  return (
    <Line>
      <Said bold>{`  ${sign} `}</Said>
      <TextInput value={value} width={width - sign.length - 3} onChange={onChange} />
    </Line>
  );
}
