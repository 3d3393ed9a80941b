import { Box, Text } from 'ink';
import { useContext, type ReactNode } from 'react';
import { keyName, type Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { ACCENT, Line, Title } from '../kit/Line.tsx';
import { BodySizeContext } from '../shell.ts';

export function Help({
  bindings,
  onClose,
}: {
  readonly bindings: readonly Binding[];
  onClose(): void;
}): ReactNode {
  const { width, height } = useContext(BodySizeContext);
  const columns = Math.max(2, Math.ceil(bindings.length / Math.max(1, height - 2)));
  useKeys('dialog', [{ keys: ['esc', '?', 'q', 'enter'], label: 'close', run: onClose }]);
  return (
    <>
      <Title>Keys on this screen</Title>
      <Line />
      <Box flexDirection="column" flexWrap="wrap" height={Math.ceil(bindings.length / columns)}>
        {bindings.map(({ keys, label }) => (
          <Box key={keys[0]} width={Math.min(38, Math.floor(width / columns))}>
            <Line>
              <Text color={ACCENT}>{`  ${keys
                .slice(0, columns > 2 ? 1 : undefined)
                .map(keyName)
                .join(', ')
                .padEnd(9)} `}</Text>
              {label}
            </Line>
          </Box>
        ))}
      </Box>
    </>
  );
}
