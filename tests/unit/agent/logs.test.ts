import { appendFileSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { LOG_LIMIT, readLog } from '../../../src/agent/logs/reading.ts';
import { SiteLogs } from '../../../src/agent/logs/site-logs.ts';
import { Spool } from '../../../src/agent/spool.ts';
import { removeFolder, scratchFolder } from '../../support/folders.ts';

function newLogs() {
  const folder = scratchFolder();
  onTestFinished(() => removeFolder(folder));
  const logs = new SiteLogs({ layout: { siteLogs: folder } });
  const read = async (query) => readLog(await logs.files(1, 'access'), { lines: 100, ...query });
  return { folder, read, write: (...lines) => logs.append(1, 'access', lines), logs };
}

it('a follower gets each line once, across rotations, and the log stays bounded', async () => {
  const { folder, read, write, logs } = newLogs();
  let { cursor: after } = await read();
  const [written, got] = [[], []];
  for (let batch = 0; written.length * 1000 < LOG_LIMIT * 2.5; batch++) {
    const lines = Array.from({ length: 700 }, (_, index) => `${batch}.${index} `.padEnd(999, 'x'));
    written.push(...lines);
    write(...lines);
    await logs.flush();
    for (let more = true; more;) {
      const piece = await read({ after });
      got.push(...piece.lines);
      [more, after] = [piece.cursor !== after, piece.cursor];
    }
  }
  expect(got.join() === written.join()).toBe(true);
  expect(readdirSync(join(folder, '1')).sort()).toEqual(['access.log', 'access.log.1']);
  expect((await read({ lines: 10_000 })).lines.join() === written.slice(-10_000).join()).toBe(true);
});

it('filters before it counts, in any letter case, and leaves a half-written line for later', async () => {
  const { folder, read, write } = newLogs();
  write('ÉRROR one', 'fine', 'érror two', 'fine');
  expect((await read({ q: 'érror', lines: 2 })).lines).toEqual(['ÉRROR one', 'érror two']);
  appendFileSync(join(folder, '1/access.log'), 'half');
  const { cursor } = await read();
  write(' and half');
  expect((await read({ after: cursor })).lines).toEqual(['half and half']);
});

it('the spool keeps an event, across a restart, until it is acknowledged', async () => {
  const folder = join(newLogs().folder, 'spool');
  mkdirSync(folder);
  const event = (day) => ({ kind: 'started', at: `2027-01-0${day}T00:00:00.000Z` });
  const first = await Spool.open(folder);
  await first.add(event(1));
  const { last } = await first.pull(0);

  const second = await Spool.open(folder);
  await second.add(event(2));
  expect((await second.pull(0)).events).toEqual([event(1), event(2)]);
  expect((await second.pull(last)).events).toEqual([event(2)]);
});
