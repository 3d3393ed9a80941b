import { useState, type ReactNode } from 'react';
import type { Identified } from '../../src/core/actions/action.ts';
import type { Site } from '../../src/core/api/sites.ts';
import type { ListOperation } from '../../src/core/client/paging.ts';
import { useRead } from '../data/use-read.ts';
import { EmptyState } from '../kit/EmptyState.tsx';
import { Loaded } from '../kit/Loaded.tsx';
import { Pagination } from '../kit/Pagination.tsx';
import { Section } from '../kit/Section.tsx';
import { Table, type TableProps } from './Table.tsx';

interface SiteListProps<Row> extends TableProps<Row> {
  readonly site: Site;
  readonly operation: ListOperation<Row>;
  readonly aside: ReactNode;
  readonly live?: boolean;
}

/** One of several lists on a page, which therefore keeps its page number to itself. */
export function SiteList<Row extends Identified>({
  site,
  operation,
  aside,
  live,
  ...table
}: SiteListProps<Row>): ReactNode {
  const [page, setPage] = useState(1);
  const query = useRead(operation, { siteId: site.id, page }, { keepOld: true, live });
  if (page > (query.data?.meta.last_page ?? page)) setPage(page - 1);
  return (
    <Section title={table.view.title} aside={aside}>
      <Loaded query={query}>
        {({ rows, meta }) =>
          rows.length === 0 ? (
            <EmptyState text={table.view.empty} />
          ) : (
            <>
              <Table {...table} rows={rows} />
              <Pagination meta={meta} onPage={setPage} />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}
