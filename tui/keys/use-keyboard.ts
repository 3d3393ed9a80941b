import { useInput } from 'ink';
import { useEffect, useRef, useState } from 'react';
import { Keyboard, keysOf } from './keyboard.ts';

/** Reads the terminal. Keys are handed out one for each render, so each finds what the last one made. */
export function useKeyboard(): Keyboard {
  const [keyboard] = useState(() => new Keyboard());
  const [turn, setTurn] = useState(0);
  const waiting = useRef<string[]>([]);
  useInput((input, key) => {
    waiting.current.push(...keysOf(input, key));
    setTurn((last) => last + 1);
  });
  useEffect(() => {
    const next = setImmediate(() => {
      const key = waiting.current.shift();
      if (key === undefined) return;
      keyboard.press(key);
      setTurn((last) => last + 1);
    });
    return () => clearImmediate(next);
  }, [keyboard, turn]);
  return keyboard;
}
