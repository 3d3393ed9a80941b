import { useContext, type ReactNode } from 'react';
import { paragraphHeight, Rows } from '../kit/Line.tsx';
import { Between } from '../kit/Page.tsx';
import { textLines, ValueList, type LabelledValue } from '../kit/ValueList.tsx';
import { wrap } from '../kit/wrap.ts';
import { BodySizeContext } from '../shell.ts';
import type { Data } from '../use-data.ts';

interface StatusProps {
  readonly data: Data<unknown>;
  readonly notice?: string | null;
}

function statusText({ data, notice }: StatusProps): string {
  if (data.failure === undefined) return data.value === undefined ? 'Loading…' : (notice ?? '');
  return `${data.value === undefined ? 'Could not load.' : 'Stale data.'} ${data.failure}`;
}

/** More would crowd out the rows that it is about. */
const MOST_STATUS_ROWS = 6;

function statusRows(props: StatusProps, width: number): string[] {
  return wrap(statusText(props), width - 2, MOST_STATUS_ROWS);
}

/** The rows that the text takes, so that the list above can leave room for it. */
export function statusHeight(props: StatusProps, width: number): number {
  return statusRows(props, width).length;
}

/** Loading, a failure, or what is wrong with the row. */
export function Status(props: StatusProps): ReactNode {
  const { data } = props;
  const { width } = useContext(BodySizeContext);
  const tone = data.failure !== undefined ? 'bad' : data.value === undefined ? 'neutral' : 'busy';
  return <Rows rows={statusRows(props, width)} tone={tone} />;
}

/** A record's values, and its status under them. A notice too long for that scrolls with the values. */
export function ValuesAndStatus({
  values,
  ...status
}: StatusProps & { readonly values: readonly LabelledValue[] }): ReactNode {
  const { width } = useContext(BodySizeContext);
  const notice = status.notice ?? '';
  const isCut = paragraphHeight(notice, width) > MOST_STATUS_ROWS;
  return (
    <>
      <Between taken={statusHeight(status, width)}>
        <ValueList values={[...values, ...textLines(isCut ? [notice] : [])]} level="screen" />
      </Between>
      <Status {...status} />
    </>
  );
}
