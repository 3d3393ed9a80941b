import { Search } from 'lucide-react';
import { useEffect, useRef, type ComponentType, type ReactNode } from 'react';
import type { Identified, Values } from '../../src/core/actions/action.ts';
import type { ListOperation } from '../../src/core/client/paging.ts';
import { filterInput } from '../../src/core/views/filters.ts';
import { listNotice } from '../../src/core/views/view.ts';
import { useRead } from '../data/use-read.ts';
import { Button } from '../kit/Button.tsx';
import { EmptyState } from '../kit/EmptyState.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { Notice } from '../kit/Notice.tsx';
import { Page } from '../kit/Page.tsx';
import { Pagination } from '../kit/Pagination.tsx';
import { CardList, SortButtons } from './CardList.tsx';
import { FilterForm, FilterTabs } from './Filters.tsx';
import { Table, type TableProps } from './Table.tsx';
import { useListAddress } from './use-list-address.ts';

interface SearchBoxProps {
  readonly label: string;
  readonly value: string;
  onChange(text: string): void;
}

/** The address follows the typing a moment later, so the box keeps its own text while in use. */
export function SearchBox({ label, value, onChange }: SearchBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  return (
    <div className="relative w-full sm:max-w-xs">
      <Search aria-hidden className="absolute top-2.5 left-3 size-4 text-muted" />
      <input
        ref={input}
        type="search"
        maxLength={255}
        aria-label={label}
        placeholder="Search"
        onChange={(event) => onChange(event.target.value)}
        className="control pl-9"
      />
    </div>
  );
}

interface ListProps<Row> extends TableProps<Row> {
  readonly operation: ListOperation<Row>;
  readonly within?: Values;
  /** The button that adds a row. The empty state offers it too. */
  readonly action?: ReactNode;
  /** Draws each row, in place of a table. */
  readonly Card?: ComponentType<{ row: Row }>;
  /** What stands above the list. */
  readonly children?: ReactNode;
  /** It is part of a page that has its own title. */
  readonly embedded?: boolean;
  readonly live?: boolean;
}

/** A whole page for any list: search, order, pages and row actions. */
export function ListPage<Row extends Identified>({
  operation,
  within,
  action,
  Card,
  children,
  embedded,
  live,
  ...table
}: ListProps<Row>): ReactNode {
  const { view } = table;
  const address = useListAddress();
  const { page, q, sort, direction } = address;
  const sorting = 'sort' in operation.input.shape ? { sort, direction } : undefined;
  const input = { ...filterInput(view, address.members), ...within, ...sorting, page, q };
  const query = useRead(operation, input, { keepOld: true, live });
  const isNarrowed = q !== '' || view.filters?.some(({ name }) => address.members[name]);
  const sortable = { sorting, onSort: sorting && address.sortBy };
  const isEmpty = query.data?.meta.total === 0 && !isNarrowed && !query.isPlaceholderData;
  const toFirstPage = page > 1 && (
    <Button onClick={() => address.setPage(1)}>Go to the first page</Button>
  );
  const content = (
    <>
      {children}
      <FilterTabs view={view} address={address} />
      <FilterForm {...{ view, operation, address }} />
      {(!isEmpty || view.needsSearch) && (
        <div className="flex flex-wrap items-center justify-between gap-2">
          <SearchBox label={`Search ${view.title}`} value={q} onChange={address.setSearch} />
          {Card && <SortButtons {...sortable} />}
        </div>
      )}
      <Loaded query={query}>
        {({ rows, meta }) =>
          rows.length === 0 ? (
            <EmptyState
              text={isEmpty ? view.empty : 'Nothing matches.'}
              action={isEmpty ? action : toFirstPage}
            />
          ) : (
            <>
              <Notice>{listNotice(view, rows)}</Notice>
              {Card ? (
                <CardList label={view.title} {...{ rows, Card }} />
              ) : (
                <Table {...table} rows={rows} {...sortable} />
              )}
              <Pagination meta={meta} onPage={address.setPage} />
            </>
          )
        }
      </Loaded>
    </>
  );
  if (embedded) return content;
  return (
    <Page title={view.title} purpose={view.purpose} action={!isEmpty && action}>
      {content}
    </Page>
  );
}
