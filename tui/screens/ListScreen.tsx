import { useContext, useState, type ReactNode } from 'react';
import type { Identified, Values } from '../../src/core/actions/action.ts';
import type { Client } from '../../src/core/client/client.ts';
import { listAll, type ListOperation } from '../../src/core/client/paging.ts';
import { MAX_PAGE_SIZE } from '../../src/core/rules/pagination.ts';
import { listNotice, visibleColumns, type View } from '../../src/core/views/view.ts';
import { rowKeys } from '../actions/row-keys.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { Paragraph, roomFor, Title } from '../kit/Line.tsx';
import { Prompt } from '../kit/Prompt.tsx';
import { Table, TABLE_MARGIN } from '../kit/Table.tsx';
import { openWhenLoaded } from '../places/moves.ts';
import { BodySizeContext, useShell, type Screen, type Shell } from '../shell.ts';
import { useData } from '../use-data.ts';
import { detailScreen } from './DetailScreen.tsx';
import { useListQuery } from './list-query.tsx';
import { Status, statusHeight } from './Status.tsx';

/** Reads a row again from its list, for a screen whose row has no operation of its own. */
export type Reload<Row> = (client: Client) => Promise<Row>;

export interface Listing<Row> {
  readonly view: View<Row>;
  readonly operation: ListOperation<Row>;
  readonly within?: Values;
  /** Where Enter leads. The row's details if absent. */
  enter?(row: Row, client: Client, load: Reload<Row>): Screen | Promise<Screen>;
  readonly header?: { readonly body: ReactNode; readonly height: number };
  /** Gives what `n` does, or nothing if this user can create none. */
  create?(shell: Shell): (() => void) | false;
  readonly createLabel?: string;
  keys?(shell: Shell, row: Row, load: Reload<Row>): Binding[];
  /** Those that need no row. */
  ownKeys?(shell: Shell): Binding[];
}

/** What a row's key opens says in its crumb whose it is. */
function fromRow(shell: Shell, name: string): Shell {
  const open = ({ crumb, body }: Screen): void =>
    shell.open({ crumb: crumb === name ? name : `${name} › ${crumb}`, body });
  return { ...shell, open };
}

/** A row that has left the list stays as it was last seen. */
function following<Row extends Identified>(list: Reload<Row[]>, first: Row): Reload<Row> {
  let last = first;
  return async (client) => (last = (await list(client)).find(({ id }) => id === first.id) ?? last);
}

/** The generic view of any list. */
function ListScreen<Row extends Identified>({
  listing,
}: {
  readonly listing: Listing<Row>;
}): ReactNode {
  const { view, operation, within } = listing;
  const shell = useShell();
  const { width, height } = useContext(BodySizeContext);
  const [filter, setFilter] = useState({ text: '', typing: view.needsSearch === true });
  const query = useListQuery(view, operation);
  const [limit, setLimit] = useState(MAX_PAGE_SIZE);
  const list = (client: Client): Promise<Row[]> =>
    listAll(client, operation, { ...query.input, ...within, q: filter.text }, limit);
  const data = useData(JSON.stringify([limit, filter.text, query.input]), list);
  const rows = data.value ?? [];
  const status = { data, notice: listNotice(view, rows) };
  const room = roomFor(
    rows.length,
    height - 1 - TABLE_MARGIN - (listing.header?.height ?? 0) - statusHeight(status, width),
  );
  const { selected, index, visible, bindings, select } = useSelection(rows, (row) => row.id, room);
  // The next key is most likely meant for the row that `n` has just made.
  const [beforeNew, setBeforeNew] = useState<readonly Row[]>();
  if (beforeNew && beforeNew !== data.value) {
    const [made, another] = rows.filter(({ id }) => !beforeNew.some((row) => row.id === id));
    if (made && !another) select(made);
    setBeforeNew(undefined);
  }
  const hasMore = rows.length === limit;
  if (hasMore && index + room >= limit) setLimit(limit + MAX_PAGE_SIZE);

  const columns = visibleColumns(view.columns, shell.client.asStaff);
  const create = listing.create?.(shell);
  const clearFilter = (): void => setFilter({ text: '', typing: false });
  const enter = (row: Row): void => {
    const load = following(list, row);
    const next = listing.enter?.(row, shell.client, load) ?? detailScreen({ view, row, load });
    if (next instanceof Promise) openWhenLoaded(shell, next);
    else shell.open(next);
  };
  const toCopy = columns.find((column) => column.copy) ?? view.columns[0];
  useKeys('screen', [
    selected && { keys: ['enter'], label: 'open', run: () => enter(selected) },
    create && {
      keys: ['n'],
      label: listing.createLabel ?? 'new',
      run() {
        setBeforeNew(data.value);
        create();
      },
    },
    ...rowKeys(shell, view, selected),
    { keys: ['/'], label: 'filter', run: () => setFilter({ ...filter, typing: true }) },
    filter.text !== '' && { keys: ['esc'], label: 'clear filter', run: clearFilter },
    ...query.bindings,
    ...(listing.ownKeys?.(shell) ?? []),
    ...((selected &&
      listing.keys?.(
        fromRow(shell, view.columns[0].text(selected)),
        selected,
        following(list, selected),
      )) ??
      []),
    selected && { keys: ['c'], label: 'copy', run: () => shell.copy(toCopy.text(selected)) },
    ...bindings,
  ]);

  const count = data.value ? `${rows.length}${hasMore ? '+' : ''}` : '';
  const aside = filter.text ? `${count} matching "${filter.text}"` : count;
  return (
    <>
      {listing.header?.body}
      {filter.typing ? (
        <Prompt
          sign="/"
          verb={view.needsSearch ? 'choose a match' : 'keep filter'}
          value={filter.text}
          onChange={(text) => setFilter({ text, typing: true })}
          onEnter={() => setFilter({ ...filter, typing: false })}
          onCancel={clearFilter}
        />
      ) : (
        <Title aside={aside} more={query.summary(width - view.title.length - aside.length - 3)}>
          {view.title}
        </Title>
      )}
      <Table columns={columns} rows={visible} all={rows} selected={selected} />
      {data.value?.length === 0 && (
        <Paragraph dim>
          {filter.text || query.isFiltered ? 'Nothing matches.' : view.empty}
        </Paragraph>
      )}
      <Status {...status} />
    </>
  );
}

export function listScreen<Row extends Identified>(
  listing: Listing<Row>,
  crumb = listing.view.title,
): Screen {
  return { crumb, body: <ListScreen listing={listing} /> };
}
