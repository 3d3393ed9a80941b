import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { printable } from '../../src/core/rules/text.ts';
import type { Tone } from '../../src/core/views/view.ts';
import { TONE_COLORS } from '../../src/terminal/colors.ts';

export const ACCENT = 'cyan';

interface SaidProps {
  readonly children: string;
  readonly tone?: Tone;
  readonly dim?: boolean;
  readonly bold?: boolean;
}

/** Text that may come from anyone. Escape codes in it never reach the terminal. */
export function Said({ children, tone, dim, bold }: SaidProps): ReactNode {
  return (
    <Text color={tone && TONE_COLORS[tone]} dimColor={dim} bold={bold}>
      {printable(children)}
    </Text>
  );
}

/** Exactly one row of the screen. */
export function Line({ children }: { readonly children?: ReactNode }): ReactNode {
  return (
    <Box height={1} flexShrink={0}>
      <Text wrap="truncate-end">{children}</Text>
    </Box>
  );
}

export function Paragraph(props: SaidProps): ReactNode {
  return (
    <Box flexShrink={0} paddingLeft={2}>
      <Said {...props} />
    </Box>
  );
}

/** The mark stands beside the highlight, for terminals without colour. */
export function SelectableLine({
  selected,
  children,
}: {
  readonly selected: boolean;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <Line>
      <Text color={ACCENT}>{selected ? '› ' : '  '}</Text>
      <Text inverse={selected}>{children}</Text>
    </Line>
  );
}

export function Title({
  children,
  aside = '',
  more,
}: {
  readonly children: string;
  readonly aside?: string;
  readonly more?: ReactNode;
}): ReactNode {
  return (
    <Line>
      {'  '}
      <Said bold>{children}</Said> <Said dim>{aside}</Said>
      {more}
    </Line>
  );
}
