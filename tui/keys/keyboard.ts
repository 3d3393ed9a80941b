import type { Key } from 'ink';

/** A key is declared once. The handler, the hints and the help screen all read this. */
export interface Binding {
  /** A character, or a name such as `enter`, `up` or `ctrl+d`. The first is the one shown. */
  readonly keys: readonly string[];
  readonly label: string;
  /** Left out of the hint line, and listed in the help only. */
  readonly quiet?: true;
  run(): void;
}

/** Higher levels are asked first. At `dialog` and above, keys do not fall through to the screen. */
export const LEVELS = { app: 0, screen: 1, dialog: 2, field: 3 };

export interface Layer {
  readonly level: keyof typeof LEVELS;
  readonly bindings: readonly Binding[];
  /** Takes the keys that no binding of this layer has. Gives whether it used the key. */
  readonly onKey?: (key: string) => boolean;
}

const NAMES: readonly [keyof Key, string][] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['pageUp', 'pageup'],
  ['pageDown', 'pagedown'],
  ['home', 'home'],
  ['end', 'end'],
  ['return', 'enter'],
  ['escape', 'esc'],
  ['backspace', 'backspace'],
  // Most terminals send this for the backspace key.
  ['delete', 'backspace'],
];

const CONTROL_NAMES: Record<string, string> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\x7f': 'backspace',
};

function characterName(character: string): string {
  const code = character.charCodeAt(0);
  return (
    CONTROL_NAMES[character] ??
    (code < 0x20 ? `ctrl+${String.fromCharCode(code + 0x60)}` : character)
  );
}

/** Fast typing and pasting arrive as one piece, which holds several keys. */
export function keysOf(input: string, key: Key): string[] {
  if (key.tab) return [key.shift ? 'shift+tab' : 'tab'];
  const named = NAMES.find(([flag]) => key[flag]);
  if (named) return [named[1]];
  if (key.ctrl) return [`ctrl+${input}`];
  return [...input.replaceAll('\r\n', '\r')].map(characterName);
}

export class Keyboard {
  private readonly layers = new Map<object, Layer>();
  private readonly listeners = new Set<() => void>();
  private loading?: Promise<boolean>;

  set(owner: object, layer: Layer | undefined): void {
    if (layer) this.layers.set(owner, layer);
    else this.layers.delete(owner);
    this.listeners.forEach((listener) => listener());
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** What can be pressed now. A binding hides a lower one for the same key. */
  bindings(): Binding[] {
    const all = this.listening().flatMap((layer) => layer.bindings);
    return all.filter((binding) => all.find(({ keys }) => keys[0] === binding.keys[0]) === binding);
  }

  /** For a key whose screen is still loading. `loading` gives whether that came. */
  waitFor(loading: Promise<boolean>): void {
    this.loading = loading;
  }

  /** What the next key must wait for. */
  takeLoading(): Promise<boolean> | undefined {
    const { loading } = this;
    this.loading = undefined;
    return loading;
  }

  press(key: string): void {
    for (const layer of this.listening()) {
      const binding = layer.bindings.find(({ keys }) => keys.includes(key));
      if (binding) return binding.run();
      if (layer.onKey?.(key)) return;
    }
  }

  private listening(): Layer[] {
    const layers = [...this.layers.values()].sort((a, b) => LEVELS[b.level] - LEVELS[a.level]);
    const modal = layers.filter(({ level }) => LEVELS[level] >= LEVELS.dialog);
    return modal.length > 0 ? modal : layers;
  }
}

/** A key as hints and the help write it. */
export function keyName(key = ''): string {
  return key === ' ' ? 'space' : key;
}

/** A label as a hint writes it: without its first capital, and with those of PHP or Bolt. */
export function hintOf(label: string): string {
  return label.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
}
