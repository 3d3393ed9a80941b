import type { ReactNode } from 'react';

export function Meter({
  label,
  used,
  limit,
}: {
  readonly label: string;
  readonly used: number;
  readonly limit: number;
}): ReactNode {
  return (
    <span
      role="meter"
      aria-label={label}
      aria-valuenow={used}
      aria-valuemin={0}
      aria-valuemax={limit}
      className="block h-1.5 w-28 overflow-hidden rounded-full bg-line"
    >
      <span
        className="block h-full bg-accent"
        style={{ width: `${Math.min(100, (used / limit) * 100)}%` }}
      />
    </span>
  );
}
