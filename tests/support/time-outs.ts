import { onTestFinished, vi } from 'vitest';

/** For one test, each `AbortSignal.timeout` of just this length is held. Gives the function that lets them all run out. */
export function holdTimeouts(length) {
  const { timeout } = AbortSignal;
  const held = [];
  const spy = vi.spyOn(AbortSignal, 'timeout').mockImplementation((asked) => {
    if (asked !== length) return timeout.call(AbortSignal, asked);
    held.push(new AbortController());
    return held.at(-1).signal;
  });
  onTestFinished(() => spy.mockRestore());
  return () => {
    if (held.length === 0) throw new Error(`Nothing has a time-out of ${length} ms.`);
    for (const each of held.splice(0)) each.abort(new DOMException('Timed out', 'TimeoutError'));
  };
}
