import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import type { Identified } from '../../src/core/actions/action.ts';
import { Button } from '../kit/Button.tsx';
import type { Sortable } from './PlainTable.tsx';

const ORDERS = { title: 'Title', date: 'Date' };

/** Cards have no column heads to sort by. */
export function SortButtons({ sorting, onSort }: Sortable): ReactNode {
  if (!sorting) return null;
  const Arrow = sorting.direction === 'desc' ? ArrowDown : ArrowUp;
  return (
    <div role="group" aria-label="Sort by" className="flex items-center gap-1 text-muted">
      Sort by
      {Object.entries(ORDERS).map(([sort, word]) => (
        <Button
          key={sort}
          look="quiet"
          aria-pressed={sorting.sort === sort}
          onClick={() => onSort?.(sort)}
        >
          {word} {sorting.sort === sort && <Arrow aria-hidden />}
        </Button>
      ))}
    </div>
  );
}

interface CardListProps<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly Card: ComponentType<{ row: Row }>;
}

/** A list whose rows hold too much for a table. */
export function CardList<Row extends Identified>({
  label,
  rows,
  Card,
}: CardListProps<Row>): ReactNode {
  return (
    <ul aria-label={label} className="space-y-3">
      {rows.map((row) => (
        <li key={row.id}>
          <Card row={row} />
        </li>
      ))}
    </ul>
  );
}
