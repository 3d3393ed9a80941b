import type { ReactNode } from 'react';
import { useBrand } from '../data/session.ts';

export function Logo(): ReactNode {
  return (
    <span className="flex min-w-0 items-center gap-2 text-base font-semibold">
      <img src="/icon.svg" alt="" className="size-6" />
      <span className="truncate">{useBrand()?.name}</span>
    </span>
  );
}
