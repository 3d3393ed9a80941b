import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONE_TEXT } from './Badge.tsx';

/** Remedies mark their commands with backticks. */
function withCode(text: string): ReactNode {
  return text.split('`').map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-raised px-1 py-0.5 text-[0.8125rem]">
        {part}
      </code>
    ),
  );
}

interface NoticeProps {
  readonly tone?: 'busy' | 'bad';
  readonly children: string | null | undefined;
  readonly action?: ReactNode;
}

/** Draws nothing when there is nothing to say. */
export function Notice({ tone = 'busy', children, action }: NoticeProps): ReactNode {
  if (!children) return null;
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={`flex flex-wrap items-center gap-3 rounded-lg border border-current/30 bg-current/5 px-4 py-3 ${TONE_TEXT[tone]}`}
    >
      <CircleAlert aria-hidden className="size-4 shrink-0" />
      <p className="min-w-40 flex-1 whitespace-pre-line text-ink wrap-anywhere">
        {withCode(children)}
      </p>
      <span className="text-ink empty:hidden">{action}</span>
    </div>
  );
}
