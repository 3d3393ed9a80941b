import type { ReactNode } from 'react';

export function Details({ children }: { readonly children: ReactNode }): ReactNode {
  return <dl className="divide-y">{children}</dl>;
}

export function Detail({
  label,
  stacks,
  children,
}: {
  readonly label: string;
  /** On a phone the value gets a line of its own, so that a password or an address stays whole. */
  readonly stacks?: boolean;
  readonly children: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-h-11 flex-wrap items-center gap-x-4 py-1.5">
      <dt className={`w-32 shrink-0 text-muted ${stacks ? 'max-sm:w-full' : ''}`}>{label}</dt>
      <dd className="min-w-40 flex-1 wrap-anywhere max-sm:has-[button]:flex-auto">{children}</dd>
    </div>
  );
}
