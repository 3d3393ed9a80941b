import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { runFolderOf } from '../../../src/platform/folders.ts';
import { loadSettings } from '../../../src/platform/settings.ts';
import { missingPackages, servicesOf } from '../../../src/platform/setup/packages.ts';
import { removeFolder, scratchFolder } from '../../support/folders.ts';

const data = scratchFolder();
afterAll(() => removeFolder(data));

function load(file, env = {}, flags = {}) {
  writeFileSync(join(data, 'settings.yaml'), file);
  return loadSettings({ data, ...flags }, env);
}

test('a flag wins over a variable, and a variable over the file', () => {
  const settings = load(
    'port: 1\nhttpPort: 2\nhttpsPort: 3\n',
    { PANEL_PORT: '11', PANEL_HTTP_PORT: '12' },
    { port: '21' },
  );
  expect(settings).toMatchObject({ port: 21, httpPort: 12, httpsPort: 3, host: '127.0.0.1' });
});

test.each([
  ['CRLF and a byte order mark', '\uFEFFbaseDomain: sites.example.com\r\nphpIdleSeconds: 9\r\n'],
  ['UTF-16', Buffer.from('\uFEFFbaseDomain: sites.example.com\nphpIdleSeconds: 9\n', 'utf16le')],
  [
    'other spellings',
    'base_domain: "*.Sites.Example.com."  \nphp-idle-seconds: "9"\nsupportUrl:\n',
  ],
])('a file with %s is read', (_name, file) => {
  expect(load(file)).toMatchObject({ baseDomain: 'sites.example.com', phpIdleSeconds: 9 });
});

test('a password of digits stays as it was typed', () => {
  expect(load('adminPassword: 00123456789').adminPassword).toBe('00123456789');
});

test('lists come from the file or from a variable', () => {
  const settings = load('plans:\n  - { id: one, name: One, sites: 1 }', {
    PANEL_LOCATIONS: '[{"id": "oslo-no", "name": "Oslo"}]',
  });
  expect(settings).toMatchObject({
    location: 'oslo-no',
    plans: [{ id: 'one', sites: 1, phpMemoryLimit: 256 }],
  });
});

test.each([
  ['prot: 80', /unknown setting "prot"/],
  ['port: eighty', /port \(PANEL_PORT\) is not valid\. Value should be between 0 and 65535/],
  ['port: [80', /is not valid YAML/],
  [
    'port: 80\nadminPassword: !secret-word',
    /YAML: a value on line 2 starts with "!". Put it in quotes.$/,
  ],
  ['just words', /must hold lines of the form/],
  ['location: mars', /"mars" is not among/],
  ['host: example.com', /must be an IP address/],
])('%j is refused with its cause', (file, cause) => {
  expect(() => load(file)).toThrow(cause);
});

test('sockets move out of a data folder whose path is long or needs quoting', () => {
  expect(runFolderOf('/var/lib/panel')).toBe('/var/lib/panel/run');
  for (const odd of ['/srv/my data', `/srv/${'x'.repeat(80)}`])
    expect(runFolderOf(odd)).toMatch(/^\/var\/tmp\/bolt-panel-\w{16}$/);
});

test('set-up completes the PHP that is there, and knows which services it would start', () => {
  const missing = missingPackages(new Set(['php8.4-fpm', 'php8.4-cli', 'nginx']), ['stack']);
  expect(missing).toEqual(expect.arrayContaining(['php8.4-mysql', 'haproxy', 'wordpress']));
  expect(missing.filter((name) => ['nginx', 'php8.4-cli', 'chromium'].includes(name))).toEqual([]);
  expect(servicesOf(['mariadb-server', 'php8.4-fpm', 'unzip'])).toEqual(['mariadb', 'php8.4-fpm']);
});
