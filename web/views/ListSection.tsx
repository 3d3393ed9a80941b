import { useState, type ReactNode } from 'react';
import type { Identified, Values } from '../../src/core/actions/action.ts';
import type { ListOperation } from '../../src/core/client/paging.ts';
import { useRead } from '../data/use-read.ts';
import { EmptyState } from '../kit/EmptyState.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { Pagination } from '../kit/Pagination.tsx';
import { Section } from '../kit/Section.tsx';
import { Table, type TableProps } from './Table.tsx';

/** A short list within a page. */
export function ListSection<Row extends Identified>({
  view,
  operation,
  within,
  linkTo,
  live,
}: TableProps<Row> & {
  readonly operation: ListOperation<Row>;
  readonly within?: Values;
  readonly live?: boolean;
}): ReactNode {
  const [page, setPage] = useState(1);
  const query = useRead(operation, { ...within, page }, { keepOld: true, live });
  return (
    <Section title={view.title}>
      <Loaded query={query}>
        {({ rows, meta }) => (
          <>
            {rows.length === 0 ? (
              <EmptyState text={view.empty} />
            ) : (
              <Table view={view} rows={rows} linkTo={linkTo} />
            )}
            <Pagination meta={meta} onPage={setPage} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
