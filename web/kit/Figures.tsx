import type { ReactNode } from 'react';
import { Link } from 'react-router';

interface Figure {
  readonly label: string;
  readonly value: string;
  readonly to?: string;
}

const TILE = 'block h-full rounded-lg border bg-surface p-4';

/** Counts side by side, each leading to what it counts. */
export function FigureTiles({ figures }: { readonly figures: readonly Figure[] }): ReactNode {
  return (
    <ul className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      {figures.map(({ label, value, to }) => {
        const content = (
          <>
            <span className="block text-muted">{label}</span>
            <span className="block text-2xl font-semibold tabular-nums">{value}</span>
          </>
        );
        return (
          <li key={label}>
            {to ? (
              <Link to={to} className={`${TILE} hover:border-control`}>
                {content}
              </Link>
            ) : (
              <span className={TILE}>{content}</span>
            )}
          </li>
        );
      })}
    </ul>
  );
}
