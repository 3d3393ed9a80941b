import { useEffect, type ReactNode } from 'react';
import { useBrand } from '../data/session.ts';

export function useDocumentTitle(title: string): void {
  const brand = useBrand()?.name;
  useEffect(() => {
    document.title = brand ? `${title} · ${brand}` : title;
  }, [title, brand]);
}

export function Heading({ children }: { readonly children: ReactNode }): ReactNode {
  return <h1 className="text-2xl font-semibold tracking-tight wrap-anywhere">{children}</h1>;
}

/** The frame of a form that has a page to itself. */
export function FormPanel({ children }: { readonly children: ReactNode }): ReactNode {
  return <div className="max-w-3xl rounded-lg border bg-surface p-5">{children}</div>;
}

interface PageProps {
  readonly title: string;
  /** Drawn in place of the plain title. */
  readonly heading?: ReactNode;
  /** One sentence on what the page is for. */
  readonly purpose: ReactNode;
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

export function Page({ title, heading, purpose, action, children }: PageProps): ReactNode {
  useDocumentTitle(title);
  return (
    <div className="space-y-6">
      <div className="flex flex-wrap items-start justify-between gap-4">
        <div className="min-w-0 grow basis-72 space-y-1">
          {heading ?? <Heading>{title}</Heading>}
          <p className="text-muted">{purpose}</p>
        </div>
        {action}
      </div>
      {children}
    </div>
  );
}
