import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { PANEL } from '../support/commands.ts';
import { processesUsing, statusOf } from '../support/processes.ts';
import { usePlatform } from '../support/use-platform.ts';

const platform = usePlatform();
const MEGABYTE = 1024 ** 2;
let site;
beforeAll(async () => void (site = await platform.createSite()));

const words = (command) => ['exec', '--site', `${site.id}`, '--', ...command];
const exec = (...command) => platform.panel(words(command));

function startExec(...command) {
  const child = spawn(process.execPath, [PANEL, ...words(command)], { env: platform.env });
  onTestFinished(() => void child.kill());
  child.stdin.on('error', () => {});
  return child;
}

/** Feeds the child this many megabytes, as fast as it takes them. */
function feed(child, megabytes) {
  const sent = { megabytes: 0, hash: createHash('sha256') };
  function* pieces() {
    for (; sent.megabytes < megabytes; sent.megabytes++) {
      const piece = randomBytes(MEGABYTE);
      sent.hash.update(piece);
      yield piece;
    }
  }
  Readable.from(pieces(), { highWaterMark: 1 }).pipe(child.stdin);
  return sent;
}

it('starts in the web root, and keeps each word, both outputs and the exit code', async () => {
  const script = 'pwd; printf "[%s]" "$@"; echo oops >&2; exit 7';
  expect(
    await exec('sh', '-c', script, 'sh', 'two words', '', '$HOME', '--json', 'é&='),
  ).toMatchObject({
    code: 7,
    stdout: `${site.webRoot}\n[two words][][$HOME][--json][é&=]`,
    stderr: 'oops\n',
  });
});

it('exits 127 for a program that is not there', async () => {
  expect(await exec('no-such-program')).toMatchObject({
    code: 127,
    stderr: expect.stringMatching(/not found/),
  });
});

it('ends with the command, though its input stays open', async () => {
  expect(await once(startExec('true'), 'exit')).toEqual([0, null]);
});

it('ends with the command, though its input never ends', async () => {
  const child = startExec('head', '-c', '1');
  feed(child, Infinity);
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it('ends the command when the CLI is interrupted', async () => {
  const child = startExec('sleep', '600');
  const inside = () => processesUsing(platform.hostFolder(site));
  await expect.poll(inside).toContain('sleep 600 ');
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);
  await expect.poll(inside).toEqual([]);
});

it('carries 100 MB in and out whole, holding back the writer while nobody reads', async () => {
  const child = startExec('cat');
  const sent = feed(child, 100);
  await expect.poll(() => sent.megabytes).toBeGreaterThan(0);
  for (let last = -1; last !== sent.megabytes; await sleep(1000)) last = sent.megabytes;
  // What has been taken is in the sockets' buffers. Any part that stored the stream would take it all.
  expect(sent.megabytes).toBeLessThan(50);

  const received = createHash('sha256');
  for await (const piece of child.stdout) received.update(piece);
  expect(sent.megabytes).toBe(100);
  expect(received.digest('hex')).toBe(sent.hash.digest('hex'));
});

it('needs no more memory for a long stream than for a short one', async () => {
  const child = startExec('cat');
  const pids = [child.pid, platform.server.child.pid, platform.apiPid()];
  const peaks = () => pids.map((pid) => statusOf(pid, 'VmHWM') / 1024);
  feed(child, Infinity);
  let [received, early] = [0, undefined];
  for await (const piece of child.stdout.iterator({ destroyOnReturn: false })) {
    received += piece.length;
    if (received > 100 * MEGABYTE) early ??= peaks();
    if (received > 400 * MEGABYTE) break;
  }
  // Keeping the stream would add 300 MB. The margin is for the garbage collector's timing.
  for (const [index, peak] of peaks().entries()) expect(peak - early[index]).toBeLessThan(75);
});
