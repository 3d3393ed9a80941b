import { detourFor } from '../../src/core/client/error-text.ts';

type Listener = (detour: NonNullable<ReturnType<typeof detourFor>>, error: unknown) => void;

const listeners = new Set<Listener>();

export function onDetour(listener: Listener): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Sends the user elsewhere if the error calls for it, and gives whether it did. */
export function followDetour(error: unknown): boolean {
  const detour = detourFor(error);
  if (detour) listeners.forEach((listener) => listener(detour, error));
  return detour !== undefined;
}
