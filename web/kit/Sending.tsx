import type { ReactNode } from 'react';

export interface Sent {
  readonly text: string;
  readonly fraction?: number;
}

/** How far an upload has come. */
export function Sending({ sent }: { readonly sent?: Sent }): ReactNode {
  return (
    sent && (
      <div className="space-y-1.5">
        <div
          role="progressbar"
          aria-label="Upload"
          aria-valuenow={Math.round(100 * (sent.fraction ?? 0))}
          className="h-1.5 overflow-hidden rounded-full bg-line"
        >
          <div className="h-full bg-accent" style={{ width: `${100 * (sent.fraction ?? 0)}%` }} />
        </div>
        <p className="text-xs text-muted wrap-anywhere">{sent.text}. Keep this page open.</p>
      </div>
    )
  );
}
