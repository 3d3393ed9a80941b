import { useInput } from 'ink';
import { useEffect, useRef, useState } from 'react';
import { Keyboard, keysOf } from './keyboard.ts';

/** How far the first screen is. It has `failed` while an error or the sign-in stands in its place. */
export type Start = 'loading' | 'failed' | 'done';

/**
 * Reads the terminal. A key waits until the last one is drawn, so each finds what that one made.
 * Early keys wait for the first screen, since the rest of a word would be taken for commands there.
 */
export function useKeyboard(start: Start): Keyboard {
  const [keyboard] = useState(() => new Keyboard());
  const [arrivals, setArrivals] = useState(0);
  const [drawn, setDrawn] = useState(0);
  const waiting = useRef<string[]>([]);
  const pressed = useRef(0);
  useInput((input, key) => {
    waiting.current.push(...keysOf(input, key));
    setArrivals((last) => last + 1);
  });
  useEffect(() => {
    if (start === 'failed') waiting.current = [];
  }, [start]);
  useEffect(() => {
    const next = setImmediate(() => {
      const [key] = waiting.current;
      if (key === undefined || pressed.current !== drawn) return;
      if (start === 'loading' && !keyboard.bindings().some(({ keys }) => keys.includes(key)))
        return;
      waiting.current.shift();
      keyboard.press(key);
      const [count, loading] = [++pressed.current, keyboard.takeLoading()];
      if (!loading) return setDrawn(count);
      void loading.then((hasCome) => {
        // They were meant for a screen that did not open.
        if (!hasCome) waiting.current = [];
        setDrawn(count);
      });
    });
    return () => clearImmediate(next);
  }, [keyboard, arrivals, drawn, start]);
  return keyboard;
}
