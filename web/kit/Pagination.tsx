import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PageMeta } from '../../src/core/api/output.ts';
import { pageButtons } from '../../src/core/rules/pagination.ts';
import { Button } from './Button.tsx';

export function Pagination({
  meta,
  onPage,
}: {
  readonly meta: PageMeta;
  onPage(page: number): void;
}): ReactNode {
  const { current_page: current, last_page: last } = meta;
  if (last === 1) return null;
  return (
    <nav aria-label="Pages" className="flex flex-wrap items-center justify-between gap-2">
      <p className="text-muted">{`${meta.from} to ${meta.to} of ${meta.total}`}</p>
      <div className="flex flex-wrap items-center max-sm:[&>button]:min-w-8 max-sm:[&>button]:px-1.5 sm:gap-1">
        <Button
          look="quiet"
          aria-label="Previous page"
          disabled={current === 1}
          onClick={() => onPage(current - 1)}
        >
          <ChevronLeft aria-hidden />
        </Button>
        {pageButtons(current, last).map((page, index) =>
          page === 'gap' ? (
            <span key={`gap ${index}`} className="px-1 text-muted">
              …
            </span>
          ) : (
            <Button
              key={page}
              look={page === current ? 'plain' : 'quiet'}
              aria-label={`Page ${page}`}
              aria-current={page === current && 'page'}
              onClick={() => onPage(page)}
            >
              {page}
            </Button>
          ),
        )}
        <Button
          look="quiet"
          aria-label="Next page"
          disabled={current >= last}
          onClick={() => onPage(current + 1)}
        >
          <ChevronRight aria-hidden />
        </Button>
      </div>
    </nav>
  );
}
