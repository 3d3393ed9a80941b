// The limits of docs/limits.md that take crowds of connections, or a minute of waiting.
import { randomUUID, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { edgeBundle } from '../../src/agent/forwarding/edge-certificate.ts';
import { EDGE_NAME } from '../../src/agent/forwarding/rules.ts';
import { layoutOf } from '../../src/agent/layout.ts';
import { mariadbSocket } from '../../src/agent/mariadb/daemon.ts';
import { agentSocketOf, runFolderOf } from '../../src/platform/folders.ts';
import { resultOf } from '../../src/server/servers/agent-client.ts';
import { folderWith } from '../support/folders.ts';
import { IS_LONG } from '../support/long.ts';
import { Platform } from '../support/platform.ts';
import { textAt, visit } from '../support/visit.ts';

const PANEL = 'panel.example.com';
const KEY = 'a'.repeat(64);
const until = (check) => vi.waitUntil(check, 30_000);
const many = (length, make) => Promise.all(Array.from({ length }, (_none, n) => make(n)));

/** The edge counts in whole seconds, and on a busy machine a crowd takes a while to arrive. */
function expectWaitOf(limit, seconds) {
  expect(seconds).toBeGreaterThan(limit - 1);
  expect(seconds).toBeLessThan(limit + 9);
}

describe.runIf(IS_LONG)('a machine', () => {
  let platform, agent, paused, asleep;

  async function tellAgent(name, input) {
    const target = { socketPath: agentSocketOf(platform.data), method: 'POST', path: `/${name}` };
    const [response] = await once(request(target).end(JSON.stringify(input)), 'response');
    return resultOf(response);
  }

  beforeAll(async () => {
    platform = new Platform({ PANEL_PANEL_DOMAIN: PANEL });
    await platform.serve('--no-agent');
    agent = await platform.launch('agent');
    await until(async () => (await platform.json('staff servers list'))[0].status === 'online');
    const files = { 'index.php': '<?php echo "up";', 'a.txt': 'up' };
    [paused, asleep] = await many(2, () => platform.createSite({ files }));
    await until(async () => (await visit(platform.address(PANEL))).status === 308);
    await platform.server.end('SIGTERM');
  });
  afterAll(() => platform.remove());

  /** Stands in for another machine's edge, and answers with the count of hops that it is told. */
  async function forwardToNewEdge(id) {
    const machine = { layout: { state: folderWith(platform.folder, {}) } };
    const bundle = await edgeBundle({ ...machine, programs: { openssl: 'openssl' } });
    const edge = createServer({ key: bundle, cert: bundle }, ({ headers }, response) =>
      response.end(`edge ${id}, hop ${headers['x-panel-forward'].split('|')[1]}`),
    );
    await once(edge.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => edge.close().closeAllConnections());
    const certificate = new X509Certificate(bundle).toString();
    const to = { address: '127.0.0.1', port: edge.address().port, certificate, key: KEY };
    await tellAgent('applyForward', { id, revision: 1, to, names: [{ name: `moved${id}.test` }] });
  }

  it('forwards to 20 servers, and as the 4th in a row but not as the 5th', async () => {
    const ids = await many(20, (n) => n + 1);
    for (const id of ids) await forwardToNewEdge(id);
    expect(await many(20, (n) => textAt(platform.address(`moved${ids[n]}.test`)))).toEqual(
      ids.map((id) => `edge ${id}, hop 1`),
    );
    const after = (hops) =>
      visit(platform.address('moved1.test', 'https'), {
        ...{ servername: EDGE_NAME, rejectUnauthorized: false },
        headers: { 'x-panel-forward': `${KEY}|${hops}|https|443|192.0.2.1` },
      });
    expect([(await after(3)).text, (await after(4)).status]).toEqual(['edge 1, hop 4', 508]);
  });

  // From here on no agent runs, whose own connections would count too.
  describe('with no agent and no server', () => {
    beforeAll(async () => {
      const pause = { boltId: paused.boltId, key: randomUUID() };
      for (const step of ['quietBolt', 'closeBolt']) await tellAgent(step, pause);
      await agent.end('SIGTERM');
    });

    it("takes 2000 of sites' connections to MariaDB", async () => {
      const layout = layoutOf({ dataFolder: platform.data, runFolder: runFolderOf(platform.data) });
      const open = (login) => createConnection({ socketPath: mariadbSocket({ layout }), ...login });
      const password = readFileSync(join(layout.state, 'mariadb.password'), 'utf8').trim();
      const root = await open({ user: 'root', password });
      await root.query('CREATE USER crowd@localhost');
      const held = [root];
      onTestFinished(() => held.forEach((connection) => connection.destroy()));
      while (held.length < 2000) held.push(await open({ user: 'crowd' }));
      await expect(open({ user: 'crowd' })).rejects.toThrow('Too many connections');
    });

    it('serves 4000 connections, and a further one once there is room', async () => {
      const pools = await many(4000, () => new Agent({ keepAlive: true }));
      onTestFinished(() => pools.forEach((pool) => pool.destroy()));
      const ask = (pool) => textAt(`${asleep.internalUrl}/a.txt`, { agent: pool });
      for (let at = 0; at < pools.length; at += 200)
        expect(new Set(await many(200, (n) => ask(pools[at + n])))).toEqual(new Set(['up']));

      let answer;
      const further = ask(false).then((text) => (answer = text));
      for (const pool of pools.slice(0, 200)) expect(await ask(pool)).toBe('up');
      expect(answer).toBeUndefined();
      pools[0].destroy();
      expect(await further).toBe('up');
    });

    it("holds 1,000 visitors of a paused Bolt, 500 of the panel's and a sleeping site's, each for its time", async () => {
      const ended = [];
      const waited = { sleeper: [], visitor: [], panel: [] };
      const start = performance.now();
      const wait = async (name, url) => {
        const { status, text } = await visit(url, { rejectUnauthorized: false });
        ended.push(`${name} ${status}`);
        waited[name].push((performance.now() - start) / 1000);
        return text;
      };
      const sleeper = wait('sleeper', asleep.internalUrl);
      const crowds = Promise.all([
        many(1001, () => wait('visitor', paused.internalUrl)),
        many(501, () => wait('panel', platform.address(PANEL, 'https'))),
      ]);
      await expect.poll(() => ended.length).toBeGreaterThanOrEqual(2);
      expect(await textAt(`${asleep.internalUrl}/a.txt`)).toBe('up');
      expect(ended.toSorted()).toEqual(['panel 503', 'visitor 503']);

      await crowds;
      expect(new Set(ended)).toEqual(new Set(['panel 503', 'visitor 503']));
      expect(await sleeper).toContain('<html');
      expect(ended.at(-1)).toMatch(/^sleeper 5/);
      // The first of each crowd was turned away at once.
      expectWaitOf(50, waited.visitor[1]);
      expectWaitOf(50, waited.panel[1]);
      expectWaitOf(60, waited.sleeper[0]);
    });
  });
});
