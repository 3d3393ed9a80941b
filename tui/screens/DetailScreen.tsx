import { useContext, type ReactNode } from 'react';
import type { Identified } from '../../src/core/actions/action.ts';
import type { Client } from '../../src/core/client/client.ts';
import { visibleColumns, type View } from '../../src/core/views/view.ts';
import { rowKeys } from '../actions/row-keys.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Line, Title } from '../kit/Line.tsx';
import { ValueList, valuesOf, type LabelledValue } from '../kit/ValueList.tsx';
import { BodySizeContext, useShell, type Screen, type Shell } from '../shell.ts';
import { useData } from '../use-data.ts';
import { Status, statusHeight } from './Status.tsx';

interface Detail<Row> {
  readonly view: View<Row>;
  /** Drawn at once, until `load` gives a newer one. */
  readonly row: Row;
  load?(client: Client): Promise<Row>;
  /** Lines below the view's own. */
  more?(row: Row, width: number): LabelledValue[];
  keys?(shell: Shell, row: Row): Binding[];
}

/** The generic view of any one row. */
function DetailScreen<Row extends Identified>({
  detail,
}: {
  readonly detail: Detail<Row>;
}): ReactNode {
  const { view } = detail;
  const shell = useShell();
  const { width, height } = useContext(BodySizeContext);
  const data = useData('', (client) => detail.load?.(client) ?? Promise.resolve(detail.row));
  const row = data.value ?? detail.row;
  useKeys('screen', [
    ...rowKeys(shell, view, row, shell.back),
    ...(detail.keys?.(shell, row) ?? []),
  ]);
  const own = valuesOf(visibleColumns(view.details ?? view.columns, shell.client.asStaff), row);
  const status = { data: { ...data, value: row }, notice: view.notice?.(row) };
  const room = Math.max(1, height - 2 - statusHeight(status, width));
  return (
    <>
      <Title aside={`id ${row.id}`}>{view.columns[0].text(row)}</Title>
      <Line />
      <ValueList
        values={[...own, ...(detail.more?.(row, width) ?? [])]}
        height={room}
        level="screen"
      />
      <Status {...status} />
    </>
  );
}

export function detailScreen<Row extends Identified>(detail: Detail<Row>): Screen {
  return { crumb: detail.view.columns[0].text(detail.row), body: <DetailScreen detail={detail} /> };
}
