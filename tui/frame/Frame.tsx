import { Box, Text, useStdout } from 'ink';
import { useEffect, useState, type ReactNode } from 'react';
import { printable } from '../../src/core/rules/text.ts';
import { fit } from '../../src/terminal/table-layout.ts';
import { ACCENT, Line, Said } from '../kit/Line.tsx';
import { BodySizeContext, type Message } from '../shell.ts';
import { Footer, footerHeight } from './Footer.tsx';

/** The context line and the breadcrumbs. */
const FIXED_ROWS = 2;
const LONGEST_CRUMB = 32;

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

/** The first crumbs give way, since the last says where one is. */
function trail(whole: readonly string[], width: number): string {
  const crumbs = whole
    .flatMap((crumb) => printable(crumb).split(' › '))
    .map((crumb) => fit(crumb, LONGEST_CRUMB).trimEnd());
  let text = crumbs.join(' › ');
  for (let from = 1; text.length > width && from < crumbs.length; from++)
    text = ['…', ...crumbs.slice(from)].join(' › ');
  return text;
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
  const height = Math.max(1, rows - 1 - FIXED_ROWS - footerHeight(message, width));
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
        <Said bold>{`  ${trail(crumbs, width - 2)}`}</Said>
      </Line>
      <Footer message={message} width={width} />
    </Box>
  );
}
