// The rows of docs/limits.md that need no server, each at its edge and just past it.
import { mkdirSync, readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { relayOutput } from '../../src/agent/deploy/output.ts';
import { FlaggedRequests, parseFlagged } from '../../src/agent/firewall/flagged.ts';
import { MailQueue } from '../../src/agent/mail/queue.ts';
import { readSubmission } from '../../src/agent/mail/submission.ts';
import { QuarantinedFile } from '../../src/agent/malware/quarantine.ts';
import { piecesOf } from '../../src/agent/mariadb/statements.ts';
import { receiveParcel } from '../../src/agent/overwrite/parcels.ts';
import { Spool } from '../../src/agent/spool.ts';
import { api } from '../../src/core/api/registry.ts';
import { MINUTE, SECOND } from '../../src/core/rules/dates.ts';
import { MEBIBYTE } from '../../src/core/rules/units.ts';
import { readBundle } from '../../src/server/certificates/pem.ts';
import { recordsIn } from '../../src/server/vulnerabilities/feed-records.ts';
import { removeFolder, scratchFolder } from '../support/folders.ts';
import { itWhenLong } from '../support/long.ts';
import { makeCertificate } from '../support/pem.ts';

let folder;
beforeEach(() => void (folder = scratchFolder('/dev/shm')));
afterEach(() => {
  vi.useRealTimers();
  removeFolder(folder);
});

const letters = (length) => 'a'.repeat(length);
const many = (length, make) => Array.from({ length }, (_none, n) => make(n));
const items = (length) => many(length, (n) => `a${n}`);

it.each([
  ['bolts.list perPage', 200, 201, Number],
  ['tokens.create days', 3650, 3651, Number],
  ['sites.create title', 50, 51, letters],
  ['sites.create title', 6, 5, letters],
  ['bolts.create name', 50, 51, letters],
  ['account.changePassword newPassword', 200, 201, letters],
  ['account.changePassword newPassword', 10, 9, letters],
  ['goingLive.lock password', 200, 201, letters],
  ['goingLive.lock password', 8, 7, letters],
  ['variables.set value', 10_000, 10_001, letters],
  ['sites.update phpUploadLimit', 512, 513, Number],
  ['git.update shared', 20, 21, items],
  ['protections.setCountries countries', 1000, 1001, (count) => many(count, () => 'NO')],
  ...['tags', 'files', 'prefixes', 'hosts'].flatMap((kind) => [
    [`cache.purge ${kind}`, 500, 501, items],
    [`cache.purge ${kind}`, 2000, 2001, letters],
  ]),
])('%s takes %i, and names that when it refuses %i', (member, edge, past, make) => {
  const [area, operation, name] = member.split(/[. ]/);
  const schema = api[area][operation].input.shape[name];
  schema.parse(make(edge));
  expect(schema.safeParse(make(past)).error.issues[0].message.replace(',', '')).toContain(
    `${edge}`,
  );
});

it('a certificate ends at 15 kB with its key', () => {
  const withNames = (count) => {
    const names = many(count, (n) => `${letters(50)}${100 + n}.example.com`);
    return readBundle(makeCertificate(folder, { names }), 0);
  };
  expect(withNames(155).pem.length).toBeGreaterThan(14_800);
  expect(() => withNames(158)).toThrow('15 kB');
});

it.each([
  ['10 MB', 10_000_000, (size) => 'To: a@example.org\n\n'.padEnd(size, 'a')],
  ['64 kB', 64_000, (size) => `${'To: a@example.org\r\nA: '.padEnd(size - 2, 'a')}\r\n\r\n`],
  ['the limit is 50', 50, (count) => `To: ${many(count, (n) => `a${n}@example.org`)}\n\n`],
])('a mail is refused with "%s"', (limit, edge, make) => {
  const refusalAt = (size) => readSubmission(['-t'], Buffer.from(make(size))).refusal;
  expect([refusalAt(edge), refusalAt(edge + 1)]).toEqual([
    undefined,
    expect.stringContaining(limit),
  ]);
});

it("a site's queue is full at 5,000 mails", async () => {
  const key = crypto.randomUUID();
  for (let n = 1; n < 5000; n++) writeFileSync(join(folder, `${n}_1_${key}`), '');
  const queue = new MailQueue(folder);
  await queue.load();
  expect(queue.isFull(1)).toBe(false);
  await queue.add({ siteId: 1, key });
  expect(queue.isFull(1)).toBe(true);
});

it('the spool drops its oldest for the 10,001st result', async () => {
  for (let n = 1; n < 10_000; n++) writeFileSync(join(folder, `${n}`), '');
  const spool = await Spool.open(folder);
  const oldestAfterOneMore = async () => {
    await spool.add({ kind: 'started' });
    return Math.min(...readdirSync(folder).map(Number));
  };
  expect([await oldestAfterOneMore(), await oldestAfterOneMore()]).toEqual([1, 2]);
});

it("a build's log keeps the first 2000 lines and the last 100", async () => {
  const logOf = async (lines) => {
    const [said, output] = [[], Readable.from([Buffer.from(lines.join('\n'))])];
    await relayOutput({ variables: [], databases: [] }, output, (line) => said.push(line));
    return said;
  };
  expect(await logOf(items(2100))).toEqual(items(2100));
  expect(await logOf(items(2101))).toEqual(items(2101).with(2000, '(1 line left out)'));
});

it('a statement ends at 128 MB, with or without its end in sight', async () => {
  const piecesWith = (bytes) => {
    const dump = Buffer.alloc(bytes + 2, 'a').fill(';\n', bytes);
    return Readable.from(piecesOf(Readable.from([dump]))).toArray();
  };
  expect((await piecesWith(128 * MEBIBYTE))[0].text.length).toBe(128 * MEBIBYTE);
  await expect(piecesWith(128 * MEBIBYTE + 1).then(() => 'taken')).rejects.toThrow('128 MB');
});

it("a site's queue is full at 100 MB", async () => {
  const path = join(folder, `1_1_${crypto.randomUUID()}`);
  const isFullAt = async (size) => {
    writeFileSync(path, '');
    truncateSync(path, size);
    const queue = new MailQueue(folder);
    await queue.load();
    return queue.isFull(1);
  };
  expect([await isFullAt(1e8 - 1), await isFullAt(1e8)]).toEqual([false, true]);
});

it("a feed's record ends at 4 MB, to within the pieces that it arrives in", async () => {
  const piece = 1024;
  const read = (size) => {
    const feed = Buffer.from(`{"a":"${letters(size)}"}`);
    const pieces = many(Math.ceil(feed.length / piece), (n) =>
      feed.subarray(n * piece, (n + 1) * piece),
    );
    return recordsIn(Readable.from(pieces)).next();
  };
  expect(await read(4 * MEBIBYTE)).toMatchObject({ done: false });
  await expect(read(4 * MEBIBYTE + piece)).rejects.toThrow('a record of more than 4 MB');
});

itWhenLong('a feed ends at 2,048 MB', async () => {
  async function* feed() {
    const megabyte = Buffer.from(`"${letters(MEBIBYTE - 3)}",`);
    yield Buffer.from('[0,'.padEnd(MEBIBYTE));
    for (let n = 1; n < 2048; n++) yield megabyte;
    yield Buffer.from(' ');
  }
  const records = [];
  const read = async () => {
    for await (const record of recordsIn(feed())) records.push(record);
  };
  await expect(read()).rejects.toThrow('It is larger than 2,048 MB.');
  expect(records).toHaveLength(2048);
});

it("a site's quarantine ends at 1024 MB", async () => {
  const hash = 'ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb';
  const file = new QuarantinedFile(
    { layout: { quarantine: folder } },
    { siteId: 1, detectionId: 1, hash },
  );
  const keep = (size) => file.keep(() => Readable.from([Buffer.from('a')]), { size, mode: 0o644 });
  mkdirSync(join(folder, '1'));
  writeFileSync(join(folder, '1/earlier'), '');
  truncateSync(join(folder, '1/earlier'), 1024 * MEBIBYTE - 1);
  await expect(keep(2)).rejects.toThrow('1024 MB');
  await keep(1);
  expect(file.exists).toBe(true);
});

it('a transfer ends after 2 silent minutes', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const [input, output] = [
    new PassThrough(),
    Object.assign(new PassThrough(), { flushHeaders() {} }),
  ];
  const received = receiveParcel({ input, output }, buffer);
  await vi.advanceTimersByTimeAsync(2 * MINUTE - 1);
  expect(input.destroyed).toBe(false);
  await vi.advanceTimersByTimeAsync(1);
  expect(input.destroyed).toBe(true);
  await received;
});

it.each([
  [3 * SECOND, true],
  [10 * MINUTE, false],
])(
  "after %i ms the firewall's batch lists 50 requests of 100 sites, and counts all",
  async (age, isPulled) => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const batches = [];
    const flagged = new FlaggedRequests(
      { layout: { state: folder } },
      { add: (batch) => batches.push(batch) },
    );
    const flag = (site, path) =>
      flagged.add(parseFlagged(`a_${site} 0 a.test log 192.0.2.1 GET ${btoa(path)} /_1`, String));
    many(51, (n) => flag(1, `/${n}`.padEnd(501, 'a')));
    many(100, (n) => flag(n + 2, '/'));
    for (const [time, count] of [
      [age - 1, 0],
      [1, 1],
    ]) {
      vi.advanceTimersByTime(time);
      await flagged.save(isPulled);
      expect(batches).toHaveLength(count);
    }
    const [{ requests, counts }] = batches;
    expect([Object.keys(requests).length, requests[1].length, requests[1][0].path.length]).toEqual([
      100, 50, 500,
    ]);
    expect(Object.values(counts).reduce((sum, { logged }) => sum + logged, 0)).toBe(151);
  },
);
