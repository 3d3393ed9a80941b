import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';

export function EmptyState({
  text,
  action,
}: {
  readonly text: string;
  readonly action?: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-col items-center gap-3 rounded-lg border border-dashed px-6 py-12 text-center">
      <Inbox aria-hidden className="size-6 text-muted" />
      <p className="text-muted">{text}</p>
      {action}
    </div>
  );
}
