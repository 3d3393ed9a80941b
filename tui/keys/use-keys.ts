import { createContext, useContext, useLayoutEffect, useState } from 'react';
import { Keyboard, type Binding, type Layer } from './keyboard.ts';

export const KeyboardContext = createContext(new Keyboard());

/** False for a screen that lies under another, or under a dialog. */
export const ActiveContext = createContext(true);

type MaybeBinding = Binding | false | undefined;

export function useKeys(
  level: Layer['level'],
  bindings: readonly MaybeBinding[],
  onKey?: Layer['onKey'],
): void {
  const keyboard = useContext(KeyboardContext);
  const active = useContext(ActiveContext);
  const [owner] = useState(() => ({}));
  // After every render, so that the handlers always see the present state.
  useLayoutEffect(() => {
    const declared = bindings.filter((binding): binding is Binding => Boolean(binding));
    keyboard.set(owner, active ? { level, bindings: declared, onKey } : undefined);
  });
  useLayoutEffect(() => () => keyboard.set(owner, undefined), [keyboard, owner]);
}
