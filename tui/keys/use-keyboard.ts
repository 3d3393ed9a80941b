import { useInput } from 'ink';
import { useEffect, useRef, useState } from 'react';
import { Keyboard, keysOf } from './keyboard.ts';

/** Reads the terminal. A key waits until the last one is drawn, so each finds what that one made. */
export function useKeyboard(): Keyboard {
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
    const next = setImmediate(() => {
      const key = pressed.current === drawn ? waiting.current.shift() : undefined;
      if (key === undefined) return;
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
  }, [keyboard, arrivals, drawn]);
  return keyboard;
}
