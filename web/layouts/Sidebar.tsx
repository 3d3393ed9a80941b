import { ChevronLeft } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useSection } from './navigation.ts';
import { useScope } from './scopes.tsx';

const Switcher = lazy(async () => ({ default: (await import('./Switcher.tsx')).Switcher }));

const ROW = 'flex items-center gap-2.5 rounded-md px-2.5 py-2 md:py-1.25';

export function Sidebar({ onNavigate }: { readonly onNavigate?: () => void }): ReactNode {
  const { section, current } = useSection();
  const { boltId } = useScope();
  const back = section.above.at(-1);
  const title = section.title && (
    <p className="truncate px-2.5 pt-3 pb-1.5 font-semibold">{section.title}</p>
  );
  return (
    <nav aria-label="Main" className="p-3">
      {back && (
        <Link to={back.to} onClick={onNavigate} className={`${ROW} text-muted hover:text-ink`}>
          <ChevronLeft aria-hidden className="size-4 shrink-0" />
          <span className="truncate">{back.label}</span>
        </Link>
      )}
      {boltId && section.title ? (
        <Suspense fallback={title}>
          <Switcher title={section.title} onNavigate={onNavigate} />
        </Suspense>
      ) : (
        title
      )}
      {section.items.map(({ label, to, count, badge, startsGroup, icon: Icon }) => (
        <div key={to} className={startsGroup && 'mt-1.5 border-t pt-1.5'}>
          <Link
            to={to}
            onClick={onNavigate}
            aria-current={to === current?.to && 'page'}
            className={`${ROW} ${to === current?.to ? 'bg-accent/10 font-medium text-accent' : 'hover:bg-raised'}`}
          >
            <Icon aria-hidden className="size-4" /> {label}
            {Boolean(count) && <span className="ml-auto text-xs tabular-nums">{count}</span>}
            {badge && <span className="ml-auto text-xs">{badge}</span>}
          </Link>
        </div>
      ))}
    </nav>
  );
}
