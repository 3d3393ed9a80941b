import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Sorting } from '../../src/core/rules/sorting.ts';
import { visibleColumns, type Column, type View } from '../../src/core/views/view.ts';
import { useSession } from '../data/session.ts';
import { Cell } from './Cell.tsx';

export interface Sortable {
  readonly sorting?: Sorting;
  readonly onSort?: (sort: string) => void;
}

function Header<Row>({
  column: { label, sort },
  sorting,
  onSort,
}: Sortable & { readonly column: Column<Row> }): ReactNode {
  const direction = sort !== undefined && sorting?.sort === sort ? sorting.direction : undefined;
  const Arrow = direction === 'desc' ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      aria-sort={direction && (direction === 'asc' ? 'ascending' : 'descending')}
      className="px-4 py-2.5 font-medium xl:whitespace-nowrap"
    >
      {sort && onSort ? (
        <button
          type="button"
          onClick={() => onSort(sort)}
          className="-m-1 inline-flex items-center gap-1 p-1 hover:text-ink"
        >
          {label}
          {direction && <Arrow aria-hidden className="size-3" />}
        </button>
      ) : (
        label
      )}
    </th>
  );
}

/** On a narrow screen each row becomes a card, with the column's name before each value. */
const PHONE_CELL =
  'max-lg:flex max-lg:items-center max-lg:py-1 max-lg:wrap-anywhere max-lg:before:mr-2 max-lg:before:w-28 max-lg:before:shrink-0 max-lg:before:text-muted max-lg:before:content-[attr(data-label)]';

/** `control` stands at the end of each row. */
export function PlainTable<Row extends { readonly id: number | string }>({
  view,
  rows,
  linkTo,
  control,
  ...sortable
}: Sortable & {
  readonly rows: readonly Row[];
  /** Where a row's name leads. */
  readonly linkTo?: (row: Row) => string | undefined;
  readonly view: Pick<View<Row>, 'title' | 'columns'>;
  readonly control?: (row: Row) => ReactNode;
}): ReactNode {
  const columns = visibleColumns(view.columns, useSession().client.asStaff);
  const name = (row: Row): string => view.columns[0].text(row);
  return (
    <div className="rounded-lg border bg-surface">
      <table aria-label={view.title} className="w-full text-left lg:max-xl:[&_tr>*+*]:px-1.5">
        <thead className="border-b text-xs text-muted max-lg:hidden">
          <tr>
            {columns.map((column) => (
              <Header key={column.label} column={column} {...sortable} />
            ))}
            {control && (
              <th scope="col" className="w-12">
                <span className="sr-only">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map((row) => (
            <tr key={row.id} className="relative max-lg:block max-lg:py-2 lg:h-13">
              <th
                scope="row"
                className="px-4 py-2 font-medium wrap-anywhere max-lg:block max-lg:pr-14"
              >
                {linkTo?.(row) ? (
                  <Link to={linkTo(row) ?? ''} className="link">
                    {name(row)}
                  </Link>
                ) : (
                  name(row)
                )}
              </th>
              {columns.slice(1).map((column) => (
                <td
                  key={column.label}
                  data-label={column.label}
                  className={`px-4 py-2 ${PHONE_CELL}`}
                >
                  <Cell column={column} row={row} />
                </td>
              ))}
              {control && (
                <td className="top-2 right-0 pr-2 max-lg:absolute max-lg:has-[a]:static max-lg:has-[a]:block">
                  {' '}
                  {control(row)}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
