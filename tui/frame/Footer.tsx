import { Box, Text } from 'ink';
import { useContext, useSyncExternalStore, type ReactNode } from 'react';
import { keyName } from '../keys/keyboard.ts';
import { KeyboardContext } from '../keys/use-keys.ts';
import { ACCENT, Line, Said } from '../kit/Line.tsx';
import { wrap } from '../kit/wrap.ts';
import type { Message } from '../shell.ts';

const HELP_HINT = '? help';
/** The hints have whichever of these the message leaves, and at least one. */
const USUAL_ROWS = 3;
const MOST_TEXT_ROWS = 4;
const MOST_COMMAND_ROWS = 3;

function messageRows(message: Message | undefined, width: number): [string[], string[]] {
  const command = message?.command ? `$ ${message.command}` : '';
  return [
    wrap(message?.text ?? '', width - 2, MOST_TEXT_ROWS),
    wrap(command, width - 2, MOST_COMMAND_ROWS),
  ];
}

export function footerHeight(message: Message | undefined, width: number): number {
  return Math.max(USUAL_ROWS, 1 + messageRows(message, width).flat().length);
}

function inRows(hints: readonly string[], width: number): string[][] {
  const rows: string[][] = [];
  for (const hint of hints) {
    const last = rows.at(-1);
    if (last && [...last, hint].join('  ').length <= width) last.push(hint);
    else rows.push([hint]);
  }
  return rows;
}

/** As many hints as fit, Enter and Esc first. The one for help, which lists them all, always stays. */
function fitHints(hints: readonly string[], width: number, height: number): string[][] {
  const isWayOn = (hint: string): number => Number(/^(enter|esc) /.test(hint));
  const shown = hints.filter((hint) => hint !== HELP_HINT).sort((a, b) => isWayOn(b) - isWayOn(a));
  const help = hints.filter((hint) => hint === HELP_HINT);
  while (shown.length > 0 && inRows([...shown, ...help], width).length > height) shown.pop();
  return inRows([...shown, ...help], width);
}

function Hints({ width, height }: { readonly width: number; readonly height: number }): ReactNode {
  const keyboard = useContext(KeyboardContext);
  const hints = useSyncExternalStore(keyboard.subscribe, () =>
    keyboard
      .bindings()
      .flatMap(({ keys, label, quiet }) => (quiet ? [] : `${keyName(keys[0])} ${label}`))
      .join('\n'),
  );
  return fitHints(hints.split('\n'), width - 2, height).map((row, index) => (
    <Line key={index}>
      {row.map((hint) => (
        <Text key={hint}>
          <Text color={ACCENT}>{`  ${hint.split(' ')[0]}`}</Text>
          <Text dimColor>{hint.replace(/^\S*/, '')}</Text>
        </Text>
      ))}
    </Line>
  ));
}

/** The keys that work now, and the last message with the command that does the same. */
export function Footer({
  message,
  width,
}: {
  readonly message?: Message;
  readonly width: number;
}): ReactNode {
  const [text, command] = messageRows(message, width);
  const height = footerHeight(message, width);
  return (
    <Box flexDirection="column" height={height}>
      <Hints width={width} height={height - text.length - command.length} />
      {[...text, ...command].map((row, index) => (
        <Line key={index}>
          <Said {...(index < text.length ? { tone: message?.tone } : { dim: true })}>
            {`  ${row}`}
          </Said>
        </Line>
      ))}
    </Box>
  );
}
