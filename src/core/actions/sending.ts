import type { CallOptions } from '../client/client.ts';
import { counting } from '../client/counting.ts';
import { formatBytes, MEBIBYTE } from '../rules/units.ts';
import type { Upload } from './action.ts';

/** Hears how an upload is getting on. `fraction` is given where its size is known. */
export type OnBusy = (text: string, fraction?: number) => void;

/** The options of a call that sends this upload, and tells how far it has come. */
export function sending({ name, body, size }: Upload, onBusy?: OnBusy): CallOptions {
  if (!onBusy) return { body };
  if (!(body instanceof Blob)) {
    const ofAll = size ? ` of ${Math.ceil(size / MEBIBYTE)}` : '';
    return { body: counting(body, 'Sent', (text) => onBusy(text.replace(' MiB', `${ofAll} MiB`))) };
  }
  const onSent = (sent: number): void =>
    onBusy(
      `Sent ${formatBytes(sent)} of ${formatBytes(body.size)} of ${name}`,
      sent / (body.size || 1),
    );
  return { body, onSent };
}
