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
  const { height } = useContext(BodySizeContext);
  useKeys('dialog', [{ keys: ['esc', '?', 'q', 'enter'], label: 'close', run: onClose }]);
  return (
    <>
      <Title>Keys on this screen</Title>
      <Line />
      <Box
        flexDirection="column"
        flexWrap="wrap"
        height={Math.min(height - 2, Math.ceil(bindings.length / 2))}
      >
        {bindings.map(({ keys, label }) => (
          <Box key={keys[0]} width={38}>
            <Text color={ACCENT}>{`  ${keys.map(keyName).join(', ').padEnd(10)}`}</Text>
            <Text>{label}</Text>
          </Box>
        ))}
      </Box>
    </>
  );
}
