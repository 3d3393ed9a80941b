import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { readLink } from '../../cli/input/link-file.ts';
import { CustomerFault } from '../../src/agent/faults.ts';
import { parseFlagged } from '../../src/agent/firewall/flagged.ts';
import { parseMounts } from '../../src/agent/limits/mounts.ts';
import { readSubmission } from '../../src/agent/mail/submission.ts';
import { adaptDump } from '../../src/agent/mariadb/adapt-dump.ts';
import { plainSql } from '../../src/agent/mariadb/import.ts';
import { foldersInText } from '../../src/agent/moving/old-folders.ts';
import { Finder } from '../../src/agent/rewrite/moves.ts';
import { rewriteValue } from '../../src/agent/rewrite/values.ts';
import { ApiError } from '../../src/core/api/errors.ts';
import { parseRecoveryKey } from '../../src/platform/recovery/key.ts';
import { settingsSchema } from '../../src/platform/settings-schema.ts';
import { loadSettings } from '../../src/platform/settings.ts';
import { readBundle } from '../../src/server/certificates/pem.ts';
import { whyIgnored } from '../../src/server/git/pushes.ts';
import { parseBody } from '../../src/server/http/read-request.ts';
import { countryNamed, mobileNumber } from '../../src/server/signup/places.ts';
import { compose } from '../../src/server/site-mail/compose.ts';
import { FeedFault, recordsIn } from '../../src/server/vulnerabilities/feed-records.ts';
import { linesOf } from '../../src/system/lines.ts';
import { headerText, mailboxesOf, parseMessage } from '../../src/system/mail/message.ts';
import { readMessage } from '../../src/system/mail/reading.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { serverUrl } from '../../src/terminal/transport.ts';
import { advisory, feedOf } from '../support/feeds.ts';
import { removeFolder, scratchFolder } from '../support/folders.ts';
import { forAll, longRuns, mangled, ODD_VALUES, unlessItHangs } from '../support/odd-input.ts';
import { makeCertificate } from '../support/pem.ts';

const folder = scratchFolder();
afterAll(() => removeFolder(folder));

const pem = makeCertificate(folder, { names: ['example.com'] });
const streamOf = (text) => Readable.from([Buffer.from(text)])[Symbol.asyncIterator]();
const bytesOf = (text) => Buffer.from(text).toString('latin1');
const inFile = (name, read) => (text) => {
  writeFileSync(join(folder, name), text);
  return read();
};

async function readFeed(text) {
  for await (const record of recordsIn(streamOf(text))) expect(record).not.toBeUndefined();
}

const DUMP = `-- MySQL dump 10.13\nUSE \`a\`;\n/*!50013 DEFINER=\`a\`@\`b\` */ DO a.f();\nDELIMITER ;;\nDO 'it''s';;\n-- Dump completed\n`;
const SETTINGS = `port: 80\ndnsServers: [192.0.2.1]\nplans:\n  - &a { id: a, name: "A", sites: 1 }\ntaxRates: { NO: 25 }\n`;
const MAIL = `From: "Zoë" <a@example.com>\nTo: b@example.org,\n c: d@bücher.example;\nSubject: =?utf-8?Q?caf=C3=A9?=\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=latin1\nContent-Transfer-Encoding: base64\n\nYQ==\n--b\nContent-Disposition: attachment; filename*=utf-8''a%20b\n\nx\n--b--\n`;

it.each([
  ['a dump', CustomerFault, (text) => buffer(adaptDump(plainSql(streamOf(text)))), DUMP],
  ['a feed', FeedFault, readFeed, feedOf([advisory('a', '1')])],
  [
    'a certificate',
    ApiError,
    (certificate) => readBundle({ ...pem, certificate }, 0),
    pem.certificate,
  ],
  [
    'a private key',
    ApiError,
    (privateKey) => readBundle({ ...pem, privateKey }, 0),
    pem.privateKey,
  ],
  ['a body', ApiError, parseBody, '{"a": [1, "\\u00e9"]}'],
  [
    'a push',
    ApiError,
    (text) => whyIgnored({}, Buffer.from(text), 'main'),
    'payload={"ref":"refs/heads/main"}',
  ],
  ['a country', ApiError, countryNamed, 'Norway'],
  ['a mobile number', ApiError, (text) => mobileNumber(text, 'NO'), '+47 406 12 345'],
  [
    'a settings file',
    UsageError,
    inFile('settings.yaml', () => loadSettings({ data: folder }, {})),
    SETTINGS,
  ],
  ['a recovery key', UsageError, parseRecoveryKey, 'AB12-'.repeat(10)],
  ["a server's address", UsageError, serverUrl, 'https://panel.example.com:4400/v1'],
  [
    'a link file',
    UsageError,
    inFile('.panel.json', () => readLink(folder, 'a')),
    '{"url": "a", "site": 1}',
  ],
])(
  '%s that is mangled is read, or refused with an error of ours',
  async (_name, Fault, read, sample) => {
    await read(sample);
    await forAll(mangled(sample), async (text) => {
      try {
        await read(text);
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
      }
    });
  },
);

it.each(ODD_VALUES.map((value) => [value]))(
  'a push, a link file and each setting bear the odd value %#',
  (value) => {
    const push = Buffer.from(JSON.stringify({ ref: value, after: value }));
    expect(whyIgnored({ 'x-github-event': 'push' }, push, 'main')).toBe('This is no push to main.');
    const link = inFile('.panel.json', () => readLink(folder, 'server'));
    expect(() => link(JSON.stringify({ url: value }))).toThrow(UsageError);
    for (const [name, schema] of Object.entries(settingsSchema.shape))
      expect(() => schema.safeParse(value), name).not.toThrow();
  },
);

describe('what a site or a daemon writes', () => {
  const finder = new Finder({
    urls: [{ from: 'https://a.test', to: 'https://bb.test' }],
    paths: [],
  });
  const passOn = (text) => {
    readSubmission(['-t', '-f', text.slice(0, 30)], Buffer.from(text));
    const message = parseMessage(bytesOf(text));
    readMessage(message);
    const from = { name: mailboxesOf(message, 'from')[0]?.name ?? '', address: 'a@example.com' };
    return compose(message, { from, date: new Date(0), messageId: '<a@b>' });
  };

  it('as a mail gets one sender and no bare line end', () =>
    forAll(mangled(MAIL), (text) => {
      const sent = passOn(text);
      expect(sent).not.toMatch(/\r(?!\n)|(?<!\r)\n/);
      expect(mailboxesOf(parseMessage(sent), 'from')).toMatchObject([{ address: 'a@example.com' }]);
    }));

  it('as a mail reads back as it is written', () =>
    forAll(mangled(MAIL), (text) => {
      const message = parseMessage(bytesOf(text));
      expect(parseMessage(`${headerText(message)}\r\n${message.body}`)).toEqual(message);
    }));

  it('as the longest header of a mail is read to its end', () => {
    for (const name of ['To', 'From', 'Subject', 'Content-Type'])
      for (const run of longRuns(60_000, [' ', 'a', '<', '(', 'a:', 'a@', ';a', '=?a?q?']))
        expect(unlessItHangs(() => passOn(`${name}: ${run}\n\nText`))).toMatch(/Text$/);
  });

  it('as a stored value changes only where it names the old address', () =>
    forAll(
      mangled('a:1:{s:1:"u";s:14:"https://a.test";}', '{"a":"s:14:\\"https:\\/\\/a.test\\";"}'),
      (text) => {
        const { text: rewritten } = rewriteValue(finder, bytesOf(text));
        if (!/a\.test/i.test(text)) expect(rewritten).toBe(bytesOf(text));
      },
    ));

  it('as a long stored value is read to its end', () => {
    for (const run of longRuns(500_000, ['\\', 's:1:"', 's:1:\\', 'C:1:"', '/var', '//a.tes']))
      expect(unlessItHangs(() => rewriteValue(finder, run).text) === run).toBe(true);
  });

  it.each([
    [(line) => parseFlagged(line, String), 'a_1 1700000000 a.test log 192.0.2.1 GET Lw== /_1_2'],
    [(text) => parseMounts(text)[0], '35 24 0:30 / /a\\040b rw shared:9 - cgroup2 cgroup2 rw'],
    [(text) => foldersInText([text])[0], '"/home/a/public_html/wp-content/x"'],
  ])('as a line is read or passed over, case %#', async (read, sample) => {
    expect(read(sample)).toBeDefined();
    await forAll(mangled(sample), read);
  });

  it('as a stream loses no byte when it is cut into lines', () =>
    forAll(
      fc.tuple(fc.array(mangled('a\nb\n')), fc.integer({ min: 1, max: 9 })),
      async ([texts, longest]) => {
        const chunks = texts.map((text) => Buffer.from(text));
        expect(await buffer(linesOf(Readable.from(chunks), longest))).toEqual(
          Buffer.concat(chunks),
        );
      },
    ));
});
