// The waits of docs/limits.md that need no server, with a clock that the test moves.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { answersOf } from '../../src/agent/components/answers.ts';
import { readInventory } from '../../src/agent/components/scripts.ts';
import { PostOffice } from '../../src/agent/mail/post-office.ts';
import { Pauses } from '../../src/agent/relocation/pauses.ts';
import { HOUR, MINUTE, SECOND } from '../../src/core/rules/dates.ts';
import { serviceSteps } from '../../src/platform/install/services.ts';
import { loadSettings } from '../../src/platform/settings.ts';
import { openFeed } from '../../src/server/vulnerabilities/feed-source.ts';
import { Turns } from '../../src/system/waiting.ts';
import { folderWith, removeFolder, scratchFolder } from '../support/folders.ts';
import { holdTimeouts } from '../support/time-outs.ts';

const folder = scratchFolder();
afterEach(() => vi.useRealTimers());
afterAll(() => removeFolder(folder));

const SITE = { id: 1, key: 'a_1/a_1', internalDomain: 'a.test', identity: { boltId: 1 } };
const { signal } = new AbortController();

async function serving(answer) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, port: server.address().port };
}

/** `expect.poll` would move a fake clock. */
async function until(check) {
  while (!check()) await new Promise((resolve) => setTimeout(resolve, 5));
}

/** `looks` counts the times that the waiter has asked, which shows that it goes on waiting. */
async function expectToWait(length, start, looks) {
  vi.useFakeTimers({ toFake: ['Date'] });
  let isOver = false;
  const waiting = start().finally(() => (isOver = true));
  waiting.catch(() => undefined);
  for (const time of [0, length - 1]) {
    vi.advanceTimersByTime(time);
    const before = looks();
    await until(() => isOver || looks() >= before + 2);
    expect(isOver).toBe(false);
  }
  vi.advanceTimersByTime(2);
  return waiting;
}

it("a feed's download is cut off after 20 minutes", async () => {
  const runOut = holdTimeouts(20 * MINUTE);
  const { port } = await serving((_request, response) => response.write('{'));
  const { bytes } = await openFeed({ url: `http://127.0.0.1:${port}` }, signal);
  const read = buffer(bytes);
  runOut();
  await expect(read).rejects.toThrow('The download is cut off');
});

it('a page that is checked has not answered after 45 seconds', async () => {
  const runOut = holdTimeouts(45 * SECOND);
  const { port } = await serving(({ url }, response) => (url === '/' ? runOut() : response.end()));
  const machine = { settings: { host: '127.0.0.1', httpPort: port } };
  const answers = await answersOf(machine, SITE, '.', signal);
  expect(answers.map(({ status }) => status)).toEqual([null, 200, 200]);
});

it('an inventory is given up after a minute', async () => {
  const runOut = holdTimeouts(MINUTE);
  const machine = { layout: { siteConfig: folder }, ids: { site: () => undefined }, programs: {} };
  const start = (_spec, _command, stop) => {
    const child = spawn('sleep', ['600']);
    stop.addEventListener('abort', () => child.kill());
    child.once('spawn', runOut);
    return child;
  };
  await expect(readInventory({ machine, sandboxes: { start } }, SITE)).rejects.toThrow(
    'It took more than a minute.',
  );
});

it("a move's pause waits 30 seconds for a cron run and 20 for a request, and then ends them", async () => {
  const [isRunning, busyKeys] = [vi.fn(() => true), vi.fn(() => [SITE.key])];
  const stack = {
    machine: { layout: { pauses: folder, edgeConfig: folder, edgeSockets: folder } },
    sites: { all: () => [SITE] },
    bolts: new Map(),
    turns: new Turns(),
    cron: { isRunning, end: vi.fn() },
    php: { endRequests: vi.fn() },
    edge: { use: (work) => work({ busyKeys, replaceMap() {} }) },
    leaving: () => ({ forwards: [], paused: [] }),
    ...{ ssh: { remove() {} }, sandboxes: { endCommands() {} } },
    ...{ maintenance: { close() {} }, journal: { inTurns() {} } },
  };
  const [pauses, named] = [new Pauses(stack), { boltId: 1, key: 'a' }];
  const callsOf = (spy) => () => spy.mock.calls.length;
  await expectToWait(30 * SECOND, () => pauses.quiet(named), callsOf(isRunning));
  expect(stack.cron.end).toHaveBeenCalledWith(expect.stringContaining('moved'), SITE.id);
  await expectToWait(20 * SECOND, () => pauses.close(named), callsOf(busyKeys));
  expect(stack.php.endRequests).toHaveBeenCalledWith(SITE.id, -1);
});

it('`install` waits 30 minutes for a service that runs and does not answer', async () => {
  let asked = 0;
  const { port } = await serving((_request, response) => (asked++, response.writeHead(503).end()));
  const files = ['run/systemd/system/a', 'main.cjs', 'server.js', 'web/index.html', 'parts/a'];
  const root = folderWith(folder, Object.fromEntries(files.map((name) => [name, ''])));
  symlinkSync('/bin/true', join(root, 'systemctl'));
  const settings = loadSettings({ data: root, port: `${port}` }, { PANEL_PROGRAM_PATH: root });
  const settingsFile = join(root, 'settings.yaml');
  const installation = { role: 'server', root, settingsFile, settings, values: {} };
  const [{ apply }] = await serviceSteps(installation, root);
  await expect(expectToWait(30 * MINUTE, apply, () => asked)).rejects.toThrow('did not start');
});

it('a site mails 200 recipients in an hour, held mail included', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const machine = { layout: { mail: folder }, settings: loadSettings({ data: folder }, {}) };
  const office = new PostOffice(machine, { append() {} });
  const refusalOf = async (length) => {
    const to = Array.from({ length }, (_none, n) => `a${n}@example.org`);
    const site = { ...SITE, onHold: true };
    return (await office.take(site, ['-t'], Buffer.from(`To: ${to}\n\n`))).refusal;
  };
  for (let mails = 0; mails < 4; mails++) expect(await refusalOf(50)).toBeUndefined();
  vi.advanceTimersByTime(HOUR - 1);
  expect(await refusalOf(1)).toContain('200 recipients an hour');
  vi.advanceTimersByTime(1);
  expect(await refusalOf(1)).toBeUndefined();
});
