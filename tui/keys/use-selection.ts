import { useState } from 'react';
import type { Binding } from './keyboard.ts';

interface Selection<Item> {
  readonly selected: Item | undefined;
  readonly index: number;
  /** The items that fit, with the selected one among them. */
  readonly visible: readonly Item[];
  readonly bindings: Binding[];
  select(item: Item): void;
}

/** Follows its item by key when the list is refreshed, and keeps its place if that item goes. */
export function useSelection<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => unknown,
  height: number,
): Selection<Item> {
  const [place, setPlace] = useState<{ key?: unknown; index: number; top: number }>({
    index: 0,
    top: 0,
  });
  const clamp = (index: number): number => Math.max(0, Math.min(index, items.length - 1));
  const found = items.findIndex((item) => keyOf(item) === place.key);
  const index = found === -1 ? clamp(place.index) : found;
  const lowestTop = Math.min(index, Math.max(0, items.length - height));
  const top = Math.max(Math.min(place.top, lowestTop), index - height + 1);
  // The first row is pinned as soon as there is one, or a refresh could move another under a key press.
  if (found === -1 && items[index] !== undefined)
    setPlace({ key: keyOf(items[index]), index, top });

  const move = (keys: string[], label: string, to: number): Binding => ({
    keys,
    label,
    quiet: true,
    run() {
      const item = items[clamp(to)];
      if (item !== undefined) setPlace({ key: keyOf(item), index: clamp(to), top });
    },
  });
  return {
    selected: items[index],
    index,
    select: (item) => setPlace({ key: keyOf(item), index, top }),
    visible: items.slice(top, top + height),
    bindings: [
      move(['down', 'j'], 'move down', index + 1),
      move(['up', 'k'], 'move up', index - 1),
      move(['pagedown'], 'page down', index + height),
      move(['pageup'], 'page up', index - height),
      move(['home', 'g'], 'first row', 0),
      move(['end', 'G'], 'last row', items.length),
    ],
  };
}
