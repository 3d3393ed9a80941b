import type { ReactNode } from 'react';
import { actingText } from '../../src/core/rules/acting.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { actedFor, endActing } from '../data/acting.ts';

/** Above every page, for as long as a staff member acts for a customer. */
export function ActingBanner({ children }: { readonly children: ReactNode }): ReactNode {
  if (!actedFor) return children;
  const { id } = actedFor;
  return (
    <div className="[--banner:2.75rem]">
      <section
        aria-label="Acting for a customer"
        className="sticky top-0 z-30 flex h-(--banner) items-center justify-center gap-3 bg-ink px-4 text-surface"
      >
        <p className="truncate font-medium">{actingText(actedFor)}</p>
        <button
          type="button"
          onClick={() => endActing(webPaths.customer(id))}
          className="shrink-0 rounded-md border border-current px-2.5 py-1"
        >
          Stop acting
        </button>
      </section>
      {children}
    </div>
  );
}
