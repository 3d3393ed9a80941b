import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { Identified, Subject, Values } from '../../src/core/actions/action.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Said } from '../kit/Line.tsx';
import { TextInput } from '../kit/TextInput.tsx';
import { useData } from '../use-data.ts';

/** The value while typed text matches nothing. It is no id, so the form refuses it. */
export const UNMATCHED = '?';

interface PickInputProps {
  readonly subject: Subject;
  readonly within?: Values;
  readonly value: string;
  readonly focused: boolean;
  onChange(value: string): void;
}

function NextMatchKey({ run }: { run(): void }): ReactNode {
  useKeys('field', [{ keys: ['ctrl+n'], label: 'next match', run }]);
  return null;
}

/** Typing searches on the server, and the first match is taken. With nothing typed, all match. */
export function PickInput({
  subject,
  within,
  value,
  focused,
  onChange,
}: PickInputProps): ReactNode {
  const [text, setText] = useState<string>();
  const query = text?.trim();
  // Nothing is typed yet, but a resumed draft may hold a choice.
  const isGiven = query === undefined && value !== '';
  const isIdle = !focused && value === '';
  const key = isIdle ? 'idle' : isGiven ? 'given' : `search ${query ?? ''}`;
  const found = useData(key, async (client): Promise<Identified[]> => {
    if (isGiven) return subject.find(client, value, {});
    return isIdle ? [] : (subject.search?.(client, query ?? '', within) ?? []);
  });
  const matches = found.key === key ? found.value : undefined;
  const ids = matches?.map((row) => String(subject.idOf(row))) ?? [];
  const chosen = matches?.[ids.indexOf(value)];

  const take = useEffectEvent(onChange);
  const due = value === UNMATCHED ? ids[0] : undefined;
  useEffect(() => void (due !== undefined && take(due)), [due]);

  const type = (typed: string): void => {
    setText(typed);
    onChange(typed.trim() === '' ? '' : UNMATCHED);
  };
  const next = (): void => {
    setText(text ?? '');
    onChange(ids[(ids.indexOf(value) + 1) % ids.length] ?? value);
  };
  const status =
    value === '' ? 'type to search' : matches ? 'no match' : (found.failure ?? 'searching…');
  return (
    <>
      {focused && <TextInput value={text ?? ''} width={20} onChange={type} />}
      {focused && ids.some((id) => id !== value) && <NextMatchKey run={next} />}
      <Said
        dim={!chosen}
      >{`${focused ? ' ' : ''}${chosen ? subject.describe(chosen) : status}`}</Said>
    </>
  );
}
