import { Box, Text } from 'ink';
import { useContext, type ReactNode } from 'react';
import { printable } from '../../src/core/rules/text.ts';
import type { Tone } from '../../src/core/views/view.ts';
import { TONE_COLORS } from '../../src/terminal/colors.ts';
import { BodySizeContext } from '../shell.ts';
import { wrap } from './wrap.ts';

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

export function paragraphHeight(text: string, width: number): number {
  return wrap(text, width - 2).length;
}

/** A text that is wrapped already. */
export function Rows({
  rows,
  ...look
}: Omit<SaidProps, 'children'> & { readonly rows: readonly string[] }): ReactNode {
  return rows.map((row, index) => (
    <Line key={index}>
      <Said {...look}>{`  ${row}`}</Said>
    </Line>
  ));
}

export function Paragraph({ children, ...look }: SaidProps): ReactNode {
  const { width } = useContext(BodySizeContext);
  return <Rows rows={wrap(children, width - 2)} {...look} />;
}

/** How many of so many items to show in a height. If some are left out, `More` needs a row. */
export function roomFor(count: number, height: number): number {
  return Math.max(1, count > height ? height - 1 : height);
}

/** Says how much of a list has scrolled out of sight. It takes a row only then. */
export function More<Item>({
  all,
  visible,
}: {
  readonly all: readonly Item[];
  readonly visible: readonly Item[];
}): ReactNode {
  const above = Math.max(0, all.indexOf(visible[0] as Item));
  const below = all.length - above - visible.length;
  const text = (above > 0 ? `  ↑ ${above} more` : '') + (below > 0 ? `  ↓ ${below} more` : '');
  return (
    text !== '' && (
      <Line>
        <Text color={ACCENT}>{text}</Text>
      </Line>
    )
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
