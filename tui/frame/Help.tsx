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
  const count = Math.max(2, Math.ceil(bindings.length / Math.max(1, height - 1)));
  const rows = Math.ceil(bindings.length / count);
  // Where room is short, a key's other names are left out.
  const entries = bindings.map(({ keys, label }) => ({
    keys: keys
      .slice(0, count > 2 ? 1 : undefined)
      .map(keyName)
      .join(', '),
    label,
  }));
  const columns = Array.from({ length: count }, (_, at) => entries.slice(at * rows).slice(0, rows));
  useKeys('dialog', [{ keys: ['esc', '?', 'q', 'enter'], label: 'close', run: onClose }]);
  return (
    <>
      <Title>Keys on this screen</Title>
      {rows < height - 1 && <Line />}
      <Box columnGap={count > 2 ? 0 : 4}>
        {columns.map((column, at) => {
          const keysWidth = Math.max(...column.map(({ keys }) => keys.length));
          return (
            <Box key={at} flexDirection="column">
              {column.map(({ keys, label }) => (
                <Line key={keys}>
                  <Text color={ACCENT}>{`  ${keys.padEnd(keysWidth)} `}</Text>
                  {label}
                </Line>
              ))}
            </Box>
          );
        })}
      </Box>
    </>
  );
}
