import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { readLink } from '../../cli/input/link-file.ts';
import { adaptDump } from '../../src/agent/mariadb/adapt-dump.ts';
import { plainSql } from '../../src/agent/mariadb/import.ts';
import { cacheTags } from '../../src/core/rules/cache.ts';
import { publicKey } from '../../src/core/rules/ssh-keys.ts';
import { parseRecoveryKey } from '../../src/platform/recovery/key.ts';
import { loadSettings } from '../../src/platform/settings.ts';
import { readBundle } from '../../src/server/certificates/pem.ts';
import { recordsIn } from '../../src/server/vulnerabilities/feed-records.ts';
import { readSecret } from '../../src/terminal/prompts.ts';
import { readTextFile } from '../../src/terminal/read-file.ts';
import { advisory } from '../support/feeds.ts';
import { removeFolder, scratchFolder } from '../support/folders.ts';
import { SAVED } from '../support/odd-input.ts';
import { makeCertificate } from '../support/pem.ts';
import { randomPublicKey } from '../support/ssh.ts';

const folder = scratchFolder();
afterAll(() => removeFolder(folder));

const { certificate, privateKey } = makeCertificate(folder, { names: ['example.com'] });
const KEY = randomPublicKey().split(' ', 2).join(' ');

function file(bytes, name = 'file') {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}
const textOf = (bytes) => readTextFile(file(bytes));
const streamOf = (bytes) => Readable.from([bytes])[Symbol.asyncIterator]();
const secretOf = (bytes) => readSecret({ stdin: Readable.from([bytes]) });
const settingsOf = (bytes) => loadSettings({ data: folder, config: file(bytes) }, {});
const sqlOf = (bytes) => text(adaptDump(plainSql(streamOf(bytes))));

describe.each(Object.entries(SAVED))('saved %s', (_way, save) => {
  it.each([
    [`${KEY} Zoë's\n`],
    [
      `---- BEGIN SSH2 PUBLIC KEY ----\nComment: "Zo\\\në's"\n${KEY.split(' ')[1]}\n---- END SSH2 PUBLIC KEY ----\n`,
    ],
  ])('an SSH key is the same key, case %#', async (key) => {
    expect(publicKey.parse(await textOf(save(key)))).toMatchObject({ line: KEY, comment: "Zoë's" });
  });

  it('a certificate and its key are the same', async () => {
    const both = await textOf(save(certificate + privateKey));
    expect(readBundle({ certificate: both, privateKey: both }, 0).pem).toBe(
      certificate + privateKey,
    );
  });

  it('a list of tags and a recovery key are the same', async () => {
    expect(cacheTags.parse(await textOf(save('post-1\ncafé\n')))).toEqual(['post-1', 'café']);
    const key = Array(10).fill('ab12').join('-');
    expect(parseRecoveryKey(await secretOf(save(`${key}\n`)))).toBe(key);
  });

  it('the settings and a link file are the same', () => {
    const settings = settingsOf(save('brandName: Zoë\nport: 81\n'));
    expect(settings).toMatchObject({ brandName: 'Zoë', port: 81 });
    file(save('{\n"site": 7\n}\n'), '.panel.json');
    expect(readLink(folder, 'server')).toEqual({ site: 7 });
  });

  it('a dump has the same statements, plain or gzip', async () => {
    const dump = save("-- MySQL dump 10.13\nUSE a;\nDO 'Zoë';\n-- Dump completed\n");
    for (const bytes of [dump, gzipSync(dump)])
      expect((await sqlOf(bytes)).trim()).toMatch(/^DO 'Zoë';\s+DELIMITER ;\nCOMMIT;$/);
  });

  it('a feed has the same records', async () => {
    const feed = save(`${JSON.stringify({ a: advisory('café', '2') }, null, 2)}\n`);
    expect(await Readable.from(recordsIn(streamOf(feed))).toArray()).toMatchObject([
      { title: 'Made-up flaw in café' },
    ]);
  });
});

it('settings whose lines end in CR alone are not lost behind a comment', () => {
  expect(settingsOf('# Ours\rport: 81\r').port).toBe(81);
});

it('an exported SSH key from a web page may have no-break spaces', () => {
  const key = `---- BEGIN SSH2 PUBLIC KEY ----\n${KEY.split(' ')[1]}\n---- END SSH2 PUBLIC KEY ----`;
  expect(publicKey.parse(key.replaceAll(' ', '\u00a0')).line).toBe(KEY);
});

describe('a file in an older encoding', () => {
  const latin1 = (content) => Buffer.from(content, 'latin1');

  it('is refused where a value would change unseen', async () => {
    await expect(secretOf(latin1('pässword\n'))).rejects.toThrow('not UTF-8');
    expect(() => settingsOf(latin1('brandName: Zoë'))).toThrow(/brandName .* not UTF-8/);
  });

  it('is read where only a comment is touched', () => {
    expect(settingsOf(latin1('# Zoë\nport: 81')).port).toBe(81);
  });
});
