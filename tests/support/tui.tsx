import { render } from 'ink-testing-library';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import inks from '../../node_modules/ink/build/instances.js';
import { App } from '../../tui/App.tsx';

export const KEYS = {
  enter: '\r',
  esc: '\u001b',
  right: '\u001b[C',
  clear: '\u0015',
  ctrlD: '\u0004',
  ctrlN: '\u000e',
  ctrlS: '\u0013',
  ctrlX: '\u0018',
};

/** Painting is half of the TUI's work, and most frames are gone before a test reads them. */
function paintWhenRead(app) {
  const { rootNode, onRender: paint } = inks.get(app.stdout);
  let isStale = false;
  rootNode.onRender = () => (isStale = true);
  return () => {
    if (isStale) paint();
    isStale = false;
    return app.lastFrame();
  };
}

/** The TUI, driven by keystrokes and read as a person reads it. It has `frames` if it paints `everyFrame`. */
export async function openTui(env, target, { everyFrame = true } = {}) {
  const app = render(<App env={env} target={target} />);
  onTestFinished(() => app.unmount());
  const lastFrame = everyFrame ? app.lastFrame : paintWhenRead(app);
  const screen = () => stripVTControlCharacters(lastFrame() ?? '');
  const tui = {
    screen,
    frames: everyFrame ? app.frames : undefined,
    sees: (content) => expect.poll(screen).toMatch(content),
    loses: (content) => expect.poll(screen).not.toMatch(content),
    async press(...pieces) {
      for (const piece of pieces) {
        app.stdin.write(piece);
        // Ink holds a lone Esc back for one turn, in case it starts a sequence.
        await sleep(0);
        await new Promise((resolve) => setImmediate(resolve));
      }
    },
    async jump(place) {
      await tui.press(`:${place}`);
      await tui.sees(`› ${place}`);
      await tui.press(KEYS.enter);
      await tui.loses(/enter go/);
    },
    /** Filters the list down to one row. */
    async find(name) {
      await tui.press(`/${name}${KEYS.enter}`);
      await tui.sees(` 1 matching "${name}"`);
    },
  };
  // Ink listens for keys only once its first effects have run.
  await expect.poll(() => app.stdin.listenerCount('readable')).toBeGreaterThan(0);
  return tui;
}

/** For a person who has one site. */
export async function openDomainWizard(platform, person) {
  const tui = await tuiAs(platform, person);
  await tui.jump('sites');
  await tui.sees('Sites 1');
  await tui.press('D', 'n');
  return tui;
}

export async function tuiAs(platform, person, { everyFrame = false } = {}) {
  const target = { url: platform.url, token: person.token };
  const tui = await openTui(platform.env, target, { everyFrame });
  await tui.sees(/Bolts \d+/);
  return tui;
}

export async function pressUntil(tui, key, pattern) {
  let presses = 0;
  for (let before = tui.screen(); !pattern.test(before); before = tui.screen()) {
    // Choices go round, so this would never end.
    if (++presses > 500) expect(before).toMatch(pattern);
    await tui.press(key);
    await expect.poll(tui.screen, { interval: 10 }).not.toBe(before);
  }
}
