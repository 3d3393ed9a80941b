import type { ReactNode } from 'react';
import { splitName } from '../../src/core/rules/names.ts';

interface AvatarProps {
  readonly name: string;
  readonly picture: string | null;
  readonly className: string;
}

export function Avatar({ name, picture, className }: AvatarProps): ReactNode {
  if (picture)
    return (
      <img src={picture} alt="" className={`shrink-0 rounded-full object-cover ${className}`} />
    );
  const { first, rest } = splitName(name);
  return (
    <span
      aria-hidden
      className={`grid shrink-0 place-items-center rounded-full bg-accent/15 font-semibold text-accent uppercase ${className}`}
    >
      {[first, rest].map((part) => [...part][0])}
    </span>
  );
}
