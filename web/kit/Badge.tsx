import type { ReactNode } from 'react';
import type { Tone } from '../../src/core/views/view.ts';

export const TONE_TEXT: Record<Tone, string> = {
  good: 'text-good',
  secondary: 'text-secondary',
  busy: 'text-busy',
  bad: 'text-bad',
  neutral: 'text-muted',
};

export function Badge({
  tone,
  children,
}: {
  readonly tone: Tone;
  readonly children: string;
}): ReactNode {
  return (
    <span
      className={`inline-flex items-center gap-1.5 rounded-full bg-current/8 px-2 py-0.5 text-xs font-medium whitespace-nowrap ${TONE_TEXT[tone]}`}
    >
      <span aria-hidden className="size-1.5 rounded-full bg-current" />
      {children}
    </span>
  );
}
