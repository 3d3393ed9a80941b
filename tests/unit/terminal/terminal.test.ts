import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { afterAll, expect, test, vi } from 'vitest';
import { Contexts } from '../../../src/terminal/contexts.ts';
import { findTarget } from '../../../src/terminal/session.ts';
import { columnWidths, fit } from '../../../src/terminal/table-layout.ts';
import { serverUrl } from '../../../src/terminal/transport.ts';
import { removeFolder, scratchFolder } from '../../support/folders.ts';

const folder = scratchFolder();
afterAll(() => removeFolder(folder));

test.each([
  [' https://Panel.Example.com/v1/ ', 'https://panel.example.com'],
  ['panel.example.com', 'https://panel.example.com'],
  ['localhost:4400', 'http://localhost:4400'],
  ['127.0.0.1:4400/bolts', 'http://127.0.0.1:4400'],
])('the server %j is %s', (typed, url) => {
  expect(serverUrl(typed)).toBe(url);
});

test('a stored token is private, and goes only to its own server', async () => {
  const env = { PANEL_CONFIG_DIR: join(folder, 'moved') };
  const contexts = new Contexts(env);
  await contexts.signIn({ name: 'a.b', url: 'https://one.example.com' }, 'secret');
  contexts.use('a.b');
  expect(statSync(join(folder, 'moved/config.json')).mode & 0o777).toBe(0o600);
  expect(await findTarget(env)).toMatchObject({ url: 'https://one.example.com', token: 'secret' });
  expect(await findTarget({ ...env, PANEL_URL: 'two.example.com' })).toEqual({
    url: 'https://two.example.com',
  });
});

test.each([true, false])(
  'with a keychain that works (%s), the file holds the token only if it must',
  async (works) => {
    const home = join(folder, `home-${works}`);
    vi.stubEnv('XDG_CONFIG_HOME', home);
    const kept = new Map();
    const keychain = {
      save: async (name, token) => works && Boolean(kept.set(name, token)),
      read: async (name) => kept.get(name),
    };
    const contexts = new Contexts({}, keychain);
    await contexts.signIn({ name: 'work', url: 'https://one.example.com' }, 'the-secret');
    expect(await contexts.tokenOf(contexts.get('work'))).toBe('the-secret');
    expect(readFileSync(join(home, 'bolt-panel/config.json'), 'utf8').includes('the-secret')).toBe(
      !works,
    );
  },
);

test('tables count cells, not characters, and the widest column gives way', () => {
  expect(fit('商店商店', 5)).toBe('商店…');
  expect(stringWidth(fit('🙂 café', 10))).toBe(10);
  expect(columnWidths([['id', 'x'.repeat(50), 'y'.repeat(10)]], 40)).toEqual([2, 24, 10]);
  expect(columnWidths([['x'.repeat(20), '2027-01-01 12:00']], 32)).toEqual([14, 16]);
  expect(columnWidths([['x'.repeat(30), 'y'.repeat(30), '2027-01-01']], 50)).toEqual([22, 14, 10]);
});
