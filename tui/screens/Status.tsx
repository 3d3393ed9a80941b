import type { ReactNode } from 'react';
import { Paragraph, paragraphHeight } from '../kit/Line.tsx';
import type { Data } from '../use-data.ts';

interface StatusProps {
  readonly data: Data<unknown>;
  readonly notice?: string | null;
}

function statusText({ data, notice }: StatusProps): string {
  if (data.failure === undefined) return data.value === undefined ? 'Loading…' : (notice ?? '');
  return `${data.value === undefined ? 'Could not load.' : 'Stale data.'} ${data.failure}`;
}

/** The rows that the text takes, so that the list above can leave room for it. */
export function statusHeight(props: StatusProps, width: number): number {
  return paragraphHeight(statusText(props), width);
}

/** Loading, a failure, or what is wrong with the row. */
export function Status(props: StatusProps): ReactNode {
  const { data } = props;
  const tone = data.failure !== undefined ? 'bad' : data.value === undefined ? 'neutral' : 'busy';
  const text = statusText(props);
  return text !== '' && <Paragraph tone={tone}>{text}</Paragraph>;
}
