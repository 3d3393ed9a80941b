import { useState, type ReactNode } from 'react';
import type { Message, Screen, Shell } from '../shell.ts';

interface Position {
  readonly stack: readonly (Screen & { readonly id: number })[];
  readonly dialog?: { readonly id: number; readonly body: ReactNode };
  readonly message?: Message;
  readonly version: number;
}

export interface Navigation extends Position {
  readonly moves: Pick<Shell, 'open' | 'back' | 'dialog' | 'say' | 'refresh'>;
  jump(screen: Screen): void;
}

let lastId = 0;

function identified<T>(thing: T): T & { id: number } {
  return { ...thing, id: ++lastId };
}

/** Where the person is: the stack of screens, the dialog over it, and the last message. */
export function useNavigation(home: () => Screen): Navigation {
  const [position, setPosition] = useState<Position>(() => ({
    stack: [identified(home())],
    version: 0,
  }));
  const change = (changes: (last: Position) => Partial<Position>): void =>
    setPosition((last) => ({ ...last, ...changes(last) }));
  return {
    ...position,
    jump: (screen) =>
      change(() => ({ stack: [identified(screen)], dialog: undefined, message: undefined })),
    moves: {
      open: (screen) =>
        change(({ stack }) => ({ stack: [...stack, identified(screen)], message: undefined })),
      back: () => change(({ stack }) => ({ stack: stack.length > 1 ? stack.slice(0, -1) : stack })),
      dialog: (body) =>
        change(() =>
          body ? { dialog: identified({ body }), message: undefined } : { dialog: undefined },
        ),
      say: (message) => change(() => ({ message })),
      refresh: () => change(({ version }) => ({ version: version + 1 })),
    },
  };
}
