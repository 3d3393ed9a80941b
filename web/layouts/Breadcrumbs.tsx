import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useSection } from './navigation.ts';

export function Breadcrumbs(): ReactNode {
  const { section, current } = useSection();
  const { title, above, items } = section;
  const own = title !== undefined && items[0] ? [{ label: title, to: items[0].to }] : [];
  const crumbs = [...above, ...own, ...(current ? [current] : [])];
  return (
    <nav aria-label="Breadcrumbs" className="min-w-0 max-md:hidden">
      <ol className="flex items-center gap-1.5">
        {crumbs.map(({ label, to }, index) => (
          <li key={index} className="flex min-w-0 items-center gap-1.5">
            {index > 0 && <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted" />}
            <Link
              to={to}
              className={`truncate py-1 hover:underline ${index < crumbs.length - 1 ? 'text-muted' : ''}`}
            >
              {label}
            </Link>
          </li>
        ))}
      </ol>
    </nav>
  );
}
