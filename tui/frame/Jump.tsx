import { Box } from 'ink';
import { useContext, useState, type ReactNode } from 'react';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Paragraph, Said, SelectableLine } from '../kit/Line.tsx';
import { Prompt } from '../kit/Prompt.tsx';
import { BodySizeContext } from '../shell.ts';

const COLUMN_WIDTH = 20;

interface Destination {
  readonly name: string;
  go(): void;
}

interface JumpProps {
  readonly places: readonly Destination[];
  onCancel(): void;
}

/** Those that start with the text come before those that only hold it. */
function matching(places: readonly Destination[], text: string): Destination[] {
  const rank = ({ name }: Destination): number =>
    Number(name !== text) + Number(!name.startsWith(text));
  return places.filter(({ name }) => name.includes(text)).sort((a, b) => rank(a) - rank(b));
}

export function Jump({ places, onCancel }: JumpProps): ReactNode {
  const columns = Math.max(1, Math.floor(useContext(BodySizeContext).width / COLUMN_WIDTH));
  const [{ typed, index }, setState] = useState({ typed: '', index: 0 });
  const matches = matching(places, typed.trim().toLowerCase());
  const chosen = matches[index];
  const move = (by: number) => () => matches[index + by] && setState({ typed, index: index + by });
  useKeys('dialog', [
    matches.length > 1 && { keys: ['tab'], label: 'next', run: move(1) },
    { keys: ['shift+tab'], label: 'previous', quiet: true, run: move(-1) },
    { keys: ['down'], label: 'move down', quiet: true, run: move(columns) },
    { keys: ['up'], label: 'move up', quiet: true, run: move(-columns) },
  ]);
  return (
    <>
      <Prompt
        sign=":"
        verb="go"
        value={typed}
        onChange={(text) => setState({ typed: text, index: 0 })}
        onEnter={() => chosen?.go()}
        onCancel={onCancel}
      />
      <Line />
      <Box flexWrap="wrap">
        {matches.map((place) => (
          <Box key={place.name} width={COLUMN_WIDTH}>
            <SelectableLine selected={place === chosen}>
              <Said>{place.name}</Said>
            </SelectableLine>
          </Box>
        ))}
      </Box>
      {!chosen && <Paragraph dim>{`Try ${places.map(({ name }) => name).join(', ')}.`}</Paragraph>}
    </>
  );
}
