import { useContext, type ReactNode } from 'react';
import type { Identified } from '../../src/core/actions/action.ts';
import type { Client } from '../../src/core/client/client.ts';
import { visibleColumns, type View } from '../../src/core/views/view.ts';
import { fit } from '../../src/terminal/table-layout.ts';
import { rowKeys } from '../actions/row-keys.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { Page } from '../kit/Page.tsx';
import { valuesOf, type LabelledValue } from '../kit/ValueList.tsx';
import { BodySizeContext, useShell, type Screen, type Shell } from '../shell.ts';
import { useData } from '../use-data.ts';
import { ValuesAndStatus } from './Status.tsx';

interface Detail<Row> {
  readonly view: View<Row>;
  /** Drawn at once, until `load` gives a newer one. */
  readonly row: Row;
  /** Names the side of the row that is shown, where that is not the row itself. */
  readonly aspect?: string;
  load?(client: Client): Promise<Row>;
  /** Its lines would all be empty, so the view's notice stands alone. */
  isBlank?(row: Row): boolean;
  /** Lines below the view's own. */
  more?(row: Row): LabelledValue[];
  keys?(shell: Shell, row: Row): Binding[];
}

/** The generic view of any one row. */
function DetailScreen<Row extends Identified>({
  detail,
}: {
  readonly detail: Detail<Row>;
}): ReactNode {
  const { view, aspect } = detail;
  const shell = useShell();
  const { width } = useContext(BodySizeContext);
  const data = useData('', (client) => detail.load?.(client) ?? Promise.resolve(detail.row));
  // Without `load`, a newer row comes from the screen around this one.
  const row = (detail.load && data.value) ?? detail.row;
  useKeys('screen', [
    ...rowKeys(shell, view, row, shell.back),
    ...(detail.keys?.(shell, row) ?? []),
  ]);
  const lines = detail.isBlank?.(row) ? [] : (view.details ?? view.columns);
  const own = valuesOf(visibleColumns(lines, shell.client.asStaff), row);
  const name = view.columns[0].text(row);
  const side = aspect ?? (own.some(({ label }) => /\bid$/i.test(label)) ? '' : `id ${row.id}`);
  const aside = side === name ? '' : side;
  const title = fit(name, width - 3 - aside.length).trimEnd();
  // A name too long for the title is given in full, unless a line has it anyway.
  const isCut = title !== name.trimEnd() && !own.some(({ value }) => value === name);
  const values = [
    ...(isCut ? valuesOf([view.columns[0]], row) : []),
    ...own,
    ...(detail.more?.(row) ?? []),
  ];
  return (
    <Page title={title} aside={aside}>
      <ValuesAndStatus values={values} data={{ ...data, value: row }} notice={view.notice?.(row)} />
    </Page>
  );
}

export function detailScreen<Row extends Identified>(detail: Detail<Row>): Screen {
  return {
    crumb: detail.aspect ?? detail.view.columns[0].text(detail.row),
    body: <DetailScreen detail={detail} />,
  };
}
