import { Box } from 'ink';
import { useState, type ReactNode } from 'react';
import { Line, Paragraph, Said, SelectableLine } from '../kit/Line.tsx';
import { Prompt } from '../kit/Prompt.tsx';
import type { Place } from '../places/places.ts';

interface JumpProps {
  readonly places: readonly Place[];
  onJump(place: Place): void;
  onCancel(): void;
}

export function Jump({ places, onJump, onCancel }: JumpProps): ReactNode {
  const [typed, setTyped] = useState('');
  const matches = places.filter(({ name }) => name.startsWith(typed.trim().toLowerCase()));
  const [first] = matches;
  return (
    <>
      <Prompt
        sign=":"
        verb="go"
        value={typed}
        onChange={setTyped}
        onEnter={() => first && onJump(first)}
        onCancel={onCancel}
      />
      <Line />
      <Box flexWrap="wrap">
        {matches.map((place) => (
          <Box key={place.name} width={24}>
            <SelectableLine selected={place === first}>
              <Said>{place.name}</Said>
            </SelectableLine>
          </Box>
        ))}
      </Box>
      {!first && <Paragraph dim>{`Try ${places.map(({ name }) => name).join(', ')}.`}</Paragraph>}
    </>
  );
}
