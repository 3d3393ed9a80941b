import type { ReactNode } from 'react';
import { Link } from 'react-router';

interface Tab {
  readonly label: string;
  readonly to: string;
  readonly current: boolean;
}

/** Each tab has an address of its own. */
export function TabLinks({
  label,
  tabs,
}: {
  readonly label: string;
  readonly tabs: readonly Tab[];
}): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-5 border-b">
      {tabs.map(({ label, to, current }) => (
        <Link
          key={label}
          to={to}
          aria-current={current && 'page'}
          className={`-mb-px border-b-2 py-2 ${current ? 'border-accent font-medium' : 'border-transparent text-muted hover:text-ink'}`}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
