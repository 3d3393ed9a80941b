import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { notify } from '../data/notify.ts';

async function copy(value: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(value);
    notify('success', 'Copied to clipboard');
  } catch {
    notify('error', 'Could not copy to clipboard', { dedupe: true });
  }
}

/** In a list of codes, a line must not break at a code's hyphen. */
function wholeWords(text: string): ReactNode {
  return text.split(/(\S+)/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="whitespace-nowrap">
        {part}
      </span>
    ),
  );
}

/** An address, key or path, with its copy button. Web addresses are links too. */
export function Copyable({
  label,
  value,
}: {
  readonly label: string;
  readonly value: string;
}): ReactNode {
  return (
    <span className="inline-flex max-w-full items-center gap-1">
      {/^https?:\/\//.test(value) ? (
        <a
          href={value}
          target="_blank"
          rel="noreferrer"
          className="min-w-0 wrap-anywhere hover:underline"
        >
          {value}
        </a>
      ) : (
        <code className="min-w-0 text-[0.8125rem] wrap-anywhere whitespace-pre-wrap">
          {value.includes('\n') ? wholeWords(value) : value}
        </code>
      )}
      <button
        type="button"
        aria-label={`Copy ${label.toLowerCase()}`}
        onClick={() => copy(value)}
        className="shrink-0 rounded p-1.5 text-muted hover:bg-raised hover:text-ink"
      >
        <Copy aria-hidden className="size-3.5" />
      </button>
    </span>
  );
}
