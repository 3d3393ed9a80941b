import { useId, type ReactNode } from 'react';

interface CardProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly aside?: ReactNode;
  /** For one of many whose titles may be the same, which landmarks' must not. */
  readonly role?: 'group';
  readonly children?: ReactNode;
}

export function Card({ title, description, aside, role, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section
      role={role}
      aria-labelledby={id}
      className="min-w-0 space-y-4 rounded-lg border bg-surface p-5"
    >
      <div className="flex flex-wrap items-start justify-between gap-3 max-sm:*:justify-start">
        <div className="min-w-48 flex-1 wrap-anywhere">
          <h2 id={id} className="text-base font-semibold">
            {title}
          </h2>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {aside}
      </div>
      {children}
    </section>
  );
}
