import type { ReactNode } from 'react';

export function Details({ children }: { readonly children: ReactNode }): ReactNode {
  return <dl className="divide-y">{children}</dl>;
}

export function Detail({
  label,
  children,
}: {
  readonly label: string;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-h-11 flex-wrap items-center gap-x-4 py-1.5">
      <dt className="w-32 shrink-0 text-muted">{label}</dt>
      <dd className="min-w-40 flex-1 wrap-anywhere max-sm:has-[button]:flex-auto">{children}</dd>
    </div>
  );
}
