import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterAll, expect, it } from 'vitest';
import { publicKey } from '../../../src/core/rules/ssh-keys.ts';
import { fingerprintOf } from '../../../src/server/ssh/queries.ts';
import { removeFolder, scratchFolder } from '../../support/folders.ts';
import { makeKey } from '../../support/ssh.ts';

const folder = scratchFolder();
afterAll(() => removeFolder(folder));
const keygen = (...args) => execFileSync('ssh-keygen', args, { encoding: 'utf8' });
const COMMENT = "Work laptop, 2nd floor (Zoë's)";
const rsa = makeKey(folder, COMMENT, ['rsa', '-b', '2048']);
const line = rsa.publicKey.split(' ', 2).join(' ');

it.each([['ed25519'], ['ecdsa', '-b', '521'], ['rsa', '-b', '2049']])(
  'reads a %s key as ssh-keygen does',
  (...type) => {
    const { path, publicKey: text } = makeKey(folder, COMMENT, type);
    const key = publicKey.parse(text);
    expect(
      `${key.bits} ${fingerprintOf(key.line)} ${key.comment} (${key.type.toUpperCase()})\n`,
    ).toBe(keygen('-lf', path).replace('\\303\\253', 'ë'));
  },
);

it.each([
  ['with a byte order mark and CRLF', `\uFEFF${rsa.publicKey.trim()}\r\n`],
  ['broken by a mail program', rsa.publicKey.replace(/(\S{70})/g, '$1\r\n')],
  [
    'as PuTTY exports it',
    keygen('-ef', rsa.path)
      .replace(/Comment:.*/, `Comment: "${COMMENT.replace('2nd', '\\\n2nd')}"`)
      .replaceAll('\n', '\r\n'),
  ],
])('a key %s is the same key, with its comment whole', (_name, typed) => {
  expect(publicKey.parse(typed)).toMatchObject({ line, comment: COMMENT });
});

it.each([
  ['a private key', readFileSync(rsa.path, 'utf8'), '.pub file instead'],
  [
    "PuTTY's private key",
    'PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none',
    '.pub file instead',
  ],
  ['a key that is cut off', line.slice(0, -8), 'not an SSH public key'],
  ['a key with options', `command="id" ${line}`, 'not an SSH public key'],
  ['a key under the wrong type', line.replace('ssh-rsa', 'ssh-ed25519'), 'not an SSH public key'],
  ['two keys', rsa.publicKey + rsa.publicKey, 'several keys'],
  ['a weak key', makeKey(folder, '', ['rsa', '-b', '1024']).publicKey, '2048 bits'],
])('%s is refused', (_name, typed, cause) => {
  expect(publicKey.safeParse(typed).error.issues).toMatchObject([
    { message: expect.stringContaining(cause) },
  ]);
});
