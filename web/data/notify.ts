import { toast } from 'sonner';
import { SECOND } from '../../src/core/rules/dates.ts';

const DURATIONS = { info: 3 * SECOND, success: 4 * SECOND, error: 10 * SECOND };
const DUPLICATE_WINDOW = 30 * SECOND;

const lastShown = new Map<string, number>();

/** With `dedupe`, the same text is not shown again within 30 seconds. */
export function notify(
  kind: keyof typeof DURATIONS,
  text: string,
  { dedupe, title }: { dedupe?: boolean; title?: string } = {},
): void {
  if (dedupe && Date.now() - (lastShown.get(text) ?? -Infinity) < DUPLICATE_WINDOW) return;
  lastShown.set(text, Date.now());
  toast[kind](title ?? text, { description: title && text, duration: DURATIONS[kind] });
}
