import { useContext, type ReactNode } from 'react';
import type { Tone } from '../../src/core/views/view.ts';
import { BodySizeContext } from '../shell.ts';
import { Line, Rows, Title } from './Line.tsx';
import { wrap } from './wrap.ts';

/** A paragraph. One without a text takes no room. */
export interface Note {
  readonly text: string | false | null | undefined;
  readonly tone?: Tone;
  readonly dim?: boolean;
}

/** What the notes must leave to that which they are about. */
const LEAST_ROWS = 3;

interface BetweenProps {
  readonly above?: readonly Note[];
  readonly below?: readonly Note[];
  /** The rows that the caller draws itself. */
  readonly taken?: number;
  readonly children?: ReactNode;
}

/** Tells its children the height that the notes leave, so that they scroll and push none out of sight. */
export function Between({ above = [], below = [], taken = 0, children }: BetweenProps): ReactNode {
  const { width, height } = useContext(BodySizeContext);
  let left = height - taken;
  const drawn: ReactNode[] = [];
  for (const { text, ...look } of [...above, ...below]) {
    const rows = wrap(text || '', width - 2, Math.max(1, left - LEAST_ROWS));
    left -= rows.length;
    drawn.push(<Rows key={drawn.length} rows={rows} {...look} />);
  }
  return (
    <>
      {drawn.slice(0, above.length)}
      <BodySizeContext value={{ width, height: Math.max(1, left) }}>{children}</BodySizeContext>
      {drawn.slice(above.length)}
    </>
  );
}

export interface PageProps {
  readonly title: string;
  readonly aside?: string;
  readonly intro?: string | false;
  readonly notes?: readonly Note[];
  readonly children?: ReactNode;
}

/** A title, and under it the rest of the screen. */
export function Page({ title, aside, intro, notes, children }: PageProps): ReactNode {
  return (
    <>
      <Title aside={aside}>{title}</Title>
      <Between taken={2} above={[{ text: intro, dim: true }]} below={notes}>
        <Line />
        {children}
      </Between>
    </>
  );
}
