import { ChevronLeft } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useSection } from './navigation.ts';
import { useScope } from './scopes.tsx';

const Switcher = lazy(async () => ({ default: (await import('./Switcher.tsx')).Switcher }));

const ROW = 'flex items-center gap-2.5 rounded-md px-2.5 py-2 md:py-(--row)';

/** A site's two dozen items fit a laptop's screen only with lower rows. */
const ROW_HEIGHTS = '[--row:5px] [@media(height<920px)]:[--row:2px]';
const LONG_FROM = 16;

/** On a screen that is lower still, the list scrolls to the page that is open. */
function reveal(link: HTMLElement | null): void {
  link?.scrollIntoView({ block: 'nearest' });
}

export function Sidebar({ onNavigate }: { readonly onNavigate?: () => void }): ReactNode {
  const { section, current } = useSection();
  const { boltId } = useScope();
  const back = section.above.at(-1);
  const title = section.title && (
    <p className="truncate px-2.5 pt-3 pb-1.5 font-semibold">{section.title}</p>
  );
  return (
    <nav
      aria-label="Main"
      className={`p-3 ${section.items.length < LONG_FROM ? '[--row:5px]' : ROW_HEIGHTS}`}
    >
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
            ref={to === current?.to ? reveal : undefined}
            aria-current={to === current?.to && 'page'}
            className={`${ROW} scroll-my-3 ${to === current?.to ? 'bg-accent/10 font-medium text-accent' : 'hover:bg-raised'}`}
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
