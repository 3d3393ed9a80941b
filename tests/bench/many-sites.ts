import assert from 'node:assert/strict';
import { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { makeCertificate } from '../support/pem.ts';
import { unique } from '../support/people.ts';
import { commandOf } from '../support/processes.ts';
import { visit } from '../support/visit.ts';
import { OtherNginx, serverBlock } from './other-nginx.ts';
import { memoryOf, ourProcesses } from './pss.ts';
import { atMost, median, noMoreThan, timeOf, withPlatform } from './timing.ts';

const [FEW, MANY] = [10, 1000];
const ROUNDS = 15;
const WARM_UP = 50;
const RELOADS = 5;
const PHP_IDLE_SECONDS = 20;
/** Long enough for PHP to fall asleep, and for Node to give back what it has collected. */
const QUIET_SECONDS = 90;

async function untilServed(ask) {
  while ((await ask().catch(() => ({}))).status !== 200) await sleep(2);
}

/** A Bolt with its first site, as a new customer makes. */
async function addBolt({ admin }) {
  const bolt = await admin.client.call(api.bolts.create, { name: unique('site') });
  await untilServed(() => visit(bolt.environments[0].internalUrl));
  return bolt;
}

/** Or the times among few sites would be those of code that has not been optimised yet. */
async function warmUp(platform) {
  const { client } = platform.admin;
  for (let count = 0; count < WARM_UP; count++) {
    const { id: boltId } = await addBolt(platform);
    await client.call(api.bolts.delete, { boltId, cancelImmediately: true });
    await watchJob(client, (await client.call(api.bolts.erase, { boltId })).id);
  }
}

/** A visitor who keeps asking one site's PHP, on one connection. */
function keepVisiting({ internalUrl }) {
  const agent = new Agent({ keepAlive: true });
  let [failed, isStopped] = [0, false];
  const visiting = (async () => {
    for (; !isStopped; await sleep(5)) {
      const { text } = await visit(internalUrl, { agent }).catch(() => ({}));
      if (text !== 'here') failed++;
    }
  })();
  return async () => {
    isStopped = true;
    await visiting;
    agent.destroy();
    return failed;
  };
}

async function timeCreation(platform, neighbour) {
  const stop = keepVisiting(neighbour);
  const times = [];
  while (times.length < ROUNDS) times.push(await timeOf(() => addBolt(platform)));
  return { ms: median(times), failed: await stop() };
}

/** From writing one more server block to its first answer. Each has a certificate, as our sites do. */
async function timeNginx(folder) {
  const nginx = await OtherNginx.within(folder);
  const block = (name, answer) =>
    serverBlock(nginx, name, makeCertificate(nginx.folder, { names: [name] }), `return ${answer};`);
  const blocks = [block('localhost', 404)];
  while (blocks.length < MANY) blocks.push(block(`site${blocks.length}.example.com`, 200));
  nginx.configure(blocks.join('\n'));
  await nginx.start();
  try {
    const times = [];
    while (times.length < RELOADS) {
      const name = `site${blocks.length}.example.com`;
      blocks.push(block(name, 200));
      const add = async () => {
        nginx.configure(blocks.join('\n'));
        await nginx.testAndReload();
        await untilServed(() => nginx.visit(name));
      };
      times.push(await timeOf(add));
    }
    return median(times);
  } finally {
    await nginx.stop();
  }
}

async function whenIdle(platform) {
  await sleep(QUIET_SECONDS * 1000);
  const pids = ourProcesses();
  return {
    all: memoryOf(pids),
    own: memoryOf([platform.server.child.pid, platform.apiPid()]),
    php: pids.filter((pid) => commandOf(pid).includes('php-fpm')).length,
  };
}

export function manySites() {
  return withPlatform({ PANEL_PHP_IDLE_SECONDS: `${PHP_IDLE_SECONDS}` }, async (platform) => {
    const empty = await whenIdle(platform);
    const count = async () => (await platform.admin.client.call(api.sites.list, {})).meta.total;
    const growTo = async (size) => {
      for (let have = await count(); have < size; have++) await addBolt(platform);
    };
    const neighbour = await platform.createSite({ files: { 'index.php': "<?php echo 'here';" } });
    await warmUp(platform);
    await growTo(FEW);
    const few = await timeCreation(platform, neighbour);
    await growTo(MANY);
    const many = await timeCreation(platform, neighbour);
    assert.equal(await count(), MANY + ROUNDS);
    const full = await whenIdle(platform);
    return [
      atMost('ms to a new site among 1,000, to among 10', many.ms, few.ms, 1.3),
      atMost('the same, to an nginx reload', many.ms, await timeNginx(platform.folder), 0.2),
      noMoreThan("a neighbour's failed requests meanwhile", few.failed + many.failed, 0),
      noMoreThan('MB more for 1,000 idle sites', full.all - empty.all, 100),
      noMoreThan('their PHP processes', full.php, 0),
      noMoreThan('MB of the idle server and agent', empty.own, 150),
    ];
  });
}
