import type { ComponentProps, ReactNode } from 'react';
import { decodeText } from '../../src/core/rules/text.ts';

interface FileControlProps extends Omit<ComponentProps<'textarea'>, 'onChange'> {
  readonly label: string;
  onText(text: string): void;
}

/** Text that is pasted, or read from a file that the person picks. */
export function FileControl({ label, onText, ...textarea }: FileControlProps): ReactNode {
  const read = async (file: File | undefined): Promise<void> => {
    if (file) onText(decodeText(new Uint8Array(await file.arrayBuffer())));
  };
  return (
    <>
      <textarea
        {...textarea}
        rows={3}
        spellCheck={false}
        onChange={(event) => onText(event.target.value)}
        className="control h-auto py-2 font-mono text-xs"
      />
      <input
        type="file"
        aria-label={`Choose a file: ${label.toLowerCase()}`}
        onChange={(event) => read(event.target.files?.[0])}
        className="block max-w-full text-xs text-muted file:mr-2 file:rounded file:border file:border-line file:px-2 file:py-1 file:text-ink"
      />
    </>
  );
}
