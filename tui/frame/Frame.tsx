import { Box, Text, useStdout } from 'ink';
import { useContext, useEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import { printable } from '../../src/core/rules/text.ts';
import { keyName } from '../keys/keyboard.ts';
import { KeyboardContext } from '../keys/use-keys.ts';
import { ACCENT, Line, Said } from '../kit/Line.tsx';
import { BodySizeContext, type Message } from '../shell.ts';

/** The context line, the breadcrumbs, the key hints, and two rows for the message. */
const FIXED_ROWS = 5;
const HELP_HINT = '? help';

function useTerminalSize(): { columns: number; rows: number } {
  const { stdout } = useStdout();
  const [, redraw] = useState({});
  useEffect(() => {
    const onResize = (): void => redraw({});
    stdout.on('resize', onResize);
    return () => void stdout.off('resize', onResize);
  }, [stdout]);
  return { columns: stdout.columns || 80, rows: stdout.rows || 24 };
}

/** As many hints as fit, Enter and Esc first. The one for help, which lists them all, always stays. */
function fitHints(hints: readonly string[], width: number): string[] {
  const help = hints.filter((hint) => hint === HELP_HINT);
  const isWayOn = (hint: string): number => Number(/^(enter|esc) /.test(hint));
  const shown = hints.filter((hint) => hint !== HELP_HINT).sort((a, b) => isWayOn(b) - isWayOn(a));
  while (shown.length > 0 && [...shown, ...help].join('  ').length > width - 2) shown.pop();
  return [...shown, ...help];
}

function Hints({ width }: { readonly width: number }): ReactNode {
  const keyboard = useContext(KeyboardContext);
  const hints = useSyncExternalStore(keyboard.subscribe, () =>
    keyboard
      .bindings()
      .flatMap(({ keys, label, quiet }) => (quiet ? [] : `${keyName(keys[0])} ${label}`))
      .join('\n'),
  );
  return (
    <Line>
      {fitHints(hints.split('\n'), width).map((hint) => (
        <Text key={hint}>
          <Text color={ACCENT}>{`  ${hint.split(' ')[0]}`}</Text>
          <Text dimColor>{hint.replace(/^\S*/, '')}</Text>
        </Text>
      ))}
    </Line>
  );
}

interface FrameProps {
  readonly context: string;
  /** Stands in the context line's place. */
  readonly banner?: string;
  readonly crumbs: readonly string[];
  readonly message?: Message;
  readonly children: ReactNode;
}

export function Frame({ context, banner, crumbs, message, children }: FrameProps): ReactNode {
  const { columns: width, rows } = useTerminalSize();
  // One row short of the terminal: at full height Ink clears the screen on every frame.
  const height = Math.max(1, rows - 1 - FIXED_ROWS);
  return (
    <Box flexDirection="column" width={width}>
      <Line>
        <Text color={ACCENT} bold inverse>
          {' Bolt Panel '}
        </Text>{' '}
        {banner ? (
          <Text color="yellow" bold inverse>
            {printable(` X stops: ${banner} `)}
          </Text>
        ) : (
          <Said dim>{context}</Said>
        )}
      </Line>
      <Box flexDirection="column" height={height} overflow="hidden">
        <BodySizeContext value={{ width, height }}>{children}</BodySizeContext>
      </Box>
      <Line>
        <Said bold>{`  ${crumbs.join(' › ')}`}</Said>
      </Line>
      <Hints width={width} />
      <Box flexDirection="column" height={2} paddingLeft={2} overflow="hidden">
        {message?.command ? (
          <>
            <Line>
              <Said tone={message.tone}>{message.text}</Said>
            </Line>
            <Line>
              <Said dim>{`$ ${message.command}`}</Said>
            </Line>
          </>
        ) : (
          <Box flexShrink={0}>
            <Said tone={message?.tone}>{message?.text ?? ''}</Said>
          </Box>
        )}
      </Box>
    </Box>
  );
}
