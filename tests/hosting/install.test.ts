import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { request as httpsRequest } from 'node:https';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { readFrames } from '../../src/core/client/frames.ts';
import { agentSocketOf } from '../../src/platform/folders.ts';
import { accepts } from '../../src/system/sockets.ts';
import { useDns } from '../support/dns.ts';
import { copyEmptyMariadb } from '../support/empty-mariadb.ts';
import { isRoot, ROOT } from '../support/folders.ts';
import { startPebble } from '../support/pebble.ts';
import { makeCertificate } from '../support/pem.ts';
import { signIn } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { freePort } from '../support/ports.ts';
import { childrenOf, recorded, recordedFamily } from '../support/processes.ts';
import { Systemd } from '../support/systemd.ts';
import { steadyTraffic } from '../support/traffic.ts';
import { textAt, visit } from '../support/visit.ts';

const DOMAIN = 'panel.example.com';
const [SERVER, DAEMONS, AGENT] = ['server', 'daemons', 'agent'].map(
  (name) => `bolt-panel-${name}.service`,
);
const SLOW =
  '<?php touch("began"); while (!is_file("go")) { usleep(20000); clearstatcache(); } echo "whole";';

const platform = new Platform({
  PANEL_HOST: '127.0.0.1',
  PANEL_ADMIN_PASSWORD: '',
  PANEL_ALERT_SECONDS: '1',
});
const systemd = new Systemd(platform);
const dns = useDns(platform.env);
let pebble, password, warm, firewalled, asleep;

const install = (options, ...more) =>
  platform.json(['install', '--root', systemd.root, '--yes', ...more], options);
const changes = ({ steps }) => steps.filter((step) => step.changes).map(({ detail }) => detail);
const atPanel = (path, options) =>
  visit(`${platform.address(DOMAIN, 'https')}${path}`, { rejectUnauthorized: false, ...options });
const mains = () =>
  Object.fromEntries(
    Object.entries(recorded(platform.data)).map(([name, { main }]) => [name, main.pid]),
  );
const isOnline = async () =>
  (await platform.json('staff servers list'))[0].status === 'online' &&
  accepts(agentSocketOf(platform.data));

/** The package as a later release would be: each daemon's config differs, in a way that visitors can see. */
function newerRelease(changed) {
  const folder = mkdtempSync(join(platform.folder, 'release-'));
  for (const part of ['bin', 'dist'])
    cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  cpSync(join(ROOT, 'package.json'), join(folder, 'package.json'));
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  for (const name of readdirSync(join(folder, 'dist/parts'))) {
    const path = join(folder, 'dist/parts', name);
    const code = readFileSync(path, 'utf8').replaceAll('\\\n', '');
    writeFileSync(
      path,
      Object.entries(changed).reduce(
        (text, [line, more]) => text.replaceAll(line, `${line}${more}`),
        code,
      ),
    );
  }
  return { bin: join(folder, 'bin/panel.js') };
}

const NEW_CONFIGS = {
  'http-response set-var(txn.cache) res.hdr(x-cache)': '\n  http-response set-header X-Haproxy new',
  'unset resp.http.Via;': ' set resp.http.X-Varnish-Config = "new";',
  'add_header X-Dynamic $php_answered always;': ' add_header X-Nginx new;',
  'proxy_redirect off;': ' add_header X-Waf new;',
  '--max-connections=200': '1',
};

beforeAll(async () => {
  await platform.choosePorts();
  const tls = makeCertificate(platform.folder, { names: ['127.0.0.1'] });
  // Short, so that a renewal falls within these tests.
  pebble = await startPebble(platform, tls, { certificateValidityPeriod: 20 });
  Object.assign(platform.env, {
    PANEL_ACME_CA_FILE: tls.path,
    PANEL_ACME_DIRECTORY: pebble.directory,
  });
  copyEmptyMariadb(platform.data);
  await systemd.boot();

  const { admin } = await install(
    {},
    '--data',
    platform.data,
    '--base-domain',
    'localhost',
    '--panel-domain',
    DOMAIN,
  );
  password = admin.password;
  platform.url = `http://127.0.0.1:${platform.env.PANEL_PORT}`;
  platform.admin = await signIn(platform.url, admin);
  await vi.waitUntil(isOnline, { timeout: 30_000 });
  const files = { 'index.php': '<?php echo "up";' };
  warm = await platform.createSite({ files: { ...files, 'slow.php': SLOW } });
  asleep = [
    await platform.createSite({ files }),
    await platform.createSite({ files }),
    await platform.createSite({ files }),
  ];
  await platform.json(`domains add walled.example.com --site ${warm.id}`);
  await platform.json('security checkout walled.example.com --addons firewall');
  await platform.json('security firewall mode walled.example.com block');
  firewalled = platform.address('walled.example.com');
});

afterAll(async () => {
  await pebble?.stop();
  await systemd.remove();
});

describe('an installation', () => {
  it('starts its services, keeps the password out of their output, and is then unchanged', async () => {
    expect(systemd.orders).toEqual([SERVER, DAEMONS, AGENT].map((unit) => `start ${unit}`));
    expect(JSON.stringify(platform.processes.map(({ output }) => output))).not.toContain(password);

    const again = await install();
    expect([changes(again), again.applied, again.admin]).toEqual([[], false, null]);
    expect(systemd.orders).toHaveLength(3);
  });

  it.runIf(isRoot)(
    "puts daemons and sites into the daemons' cgroup, and none into the agent's",
    async () => {
      expect(await textAt(warm.internalUrl)).toBe('up');
      for (const pid of Object.values(mains()))
        expect(readFileSync(`/proc/${pid}/cgroup`, 'utf8')).toContain(`/${DAEMONS}/`);
    },
  );
});

describe('the panel behind the edge', () => {
  const isTrusted = () =>
    atPanel('/', { rejectUnauthorized: true, ca: pebble.root }).then(
      ({ status }) => status === 200,
      () => false,
    );

  it('says what its certificate waits for, and gets it once DNS leads here', async () => {
    const alerts = async () => (await platform.json('staff alerts')).map(({ text }) => text).join();
    await expect
      .poll(alerts)
      .toContain(`The panel gets no certificate for ${DOMAIN}. It points to nothing`);
    expect([(await atPanel('/')).status, await isTrusted()]).toEqual([200, false]);

    await dns.point(DOMAIN);
    await systemd.stop(SERVER);
    const waiting = Array.from({ length: 501 }, async () => (await atPanel('/v1/bolts')).status);
    // The edge holds 500.
    expect(await Promise.race(waiting)).toBe(503);
    systemd.start(SERVER);
    expect((await Promise.all(waiting)).filter((status) => status === 401)).toHaveLength(500);
    await expect.poll(isTrusted).toBe(true);
    pebble.first = await platform.presented(DOMAIN);
  });

  it('sends HTTP to HTTPS, and keeps its name from sites', async () => {
    expect(await visit(`${platform.address(DOMAIN)}/a?b`)).toMatchObject({
      status: 308,
      headers: { location: `${platform.address(DOMAIN, 'https')}/a?b` },
    });
    expect((await platform.panel(`domains add ${DOMAIN} --site ${warm.id}`)).code).not.toBe(0);
  });

  it("believes the client's address and HTTPS from the edge alone", async () => {
    const forged = {
      'x-forwarded-for': '203.0.113.9',
      'x-forwarded-proto': 'https',
      authorization: `Bearer ${platform.admin.token}`,
    };
    const rename = { method: 'PATCH', headers: forged, body: '{"title":"Renamed"}' };
    const lastAddress = async () => (await platform.json('staff audit'))[0].ip;

    const viaEdge = await atPanel(`/v1/environments/${warm.id}`, {
      ...rename,
      localAddress: '127.0.0.5',
    });
    expect([viaEdge.status, await lastAddress()]).toEqual([200, '127.0.0.5']);
    expect(viaEdge.headers['strict-transport-security']).toMatch(/^max-age=/);
    expect(JSON.parse((await atPanel('/v1/bolts', { headers: forged })).text).links.first).toMatch(
      `${platform.address(DOMAIN, 'https')}/v1/`,
    );

    const direct = await visit(`${platform.url}/v1/environments/${warm.id}`, {
      ...rename,
      localAddress: '127.0.0.6',
    });
    expect([direct.status, await lastAddress()]).toEqual([200, '127.0.0.6']);
    expect(direct.headers['strict-transport-security']).toBeUndefined();
    expect(
      JSON.parse((await visit(`${platform.url}/v1/bolts`, { headers: forged })).text).links.first,
    ).toMatch(/^http:/);
  });

  it("passes a command's streams through, both ways at once and beyond a site's upload limit", async () => {
    const sending = httpsRequest({
      ...{ host: '127.0.0.1', port: platform.env.PANEL_HTTPS_PORT, rejectUnauthorized: false },
      method: 'POST',
      path: `/v1/environments/${warm.id}/exec?command=sh&command=-c&command=${encodeURIComponent('echo ready; wc -c')}`,
      headers: {
        host: DOMAIN,
        authorization: `Bearer ${platform.admin.token}`,
        'content-type': 'application/octet-stream',
      },
    });
    sending.flushHeaders();
    const frames = readFrames((await once(sending, 'response'))[0]);
    const next = async () => `${Buffer.from((await frames.next()).value.payload)}`;
    expect(await next()).toBe('ready\n');
    await pipeline(Array(100).fill(Buffer.alloc(2 ** 20)), sending);
    expect(await next()).toBe(`${100 * 2 ** 20}\n`);
  });
});

describe('visitors', () => {
  it.each(['SIGTERM', 'SIGKILL'])(
    'wait at a sleeping site while the agent is away after %s, and miss nothing',
    async (signal) => {
      const site = asleep.pop();
      const before = mains();
      const traffic = steadyTraffic([warm.internalUrl, firewalled]);
      await systemd.stop(AGENT, signal);
      const held = Array.from({ length: 40 }, () =>
        textAt(site.internalUrl, { method: 'POST', body: 'a=1' }),
      );
      await expect.poll(() => childrenOf(before['relay-wake']).length).toBeGreaterThan(20);
      expect(await textAt(`${warm.internalUrl}/?away=${signal}`)).toBe('up');
      systemd.start(AGENT);

      expect(await Promise.all(held)).toEqual(Array(40).fill('up'));
      await expect.poll(isOnline).toBe(true);
      expect(await traffic.finish()).toEqual([]);
      expect(mains()).toMatchObject(before);
      await expect
        .poll(() => readFileSync(join(platform.data, `logs/sites/${warm.id}/access.log`), 'utf8'))
        .toContain(`away=${signal}`);
    },
  );

  it("lose no request to an upgrade that changes every daemon's config", async () => {
    const before = mains();
    const slow = textAt(`${firewalled}/slow.php`);
    await expect
      .poll(() => existsSync(join(platform.hostFolder(warm), 'site/public/began')))
      .toBe(true);
    const traffic = steadyTraffic([warm.internalUrl, firewalled, asleep.pop().internalUrl]);

    const upgrade = await install(newerRelease(NEW_CONFIGS));
    expect(changes(upgrade).filter((detail) => detail.startsWith('restart'))).toEqual(
      [SERVER, AGENT].map((unit) => expect.stringContaining(unit)),
    );
    expect((await visit(firewalled)).headers).toMatchObject({
      'x-haproxy': 'new',
      'x-varnish-config': 'new',
      'x-nginx': 'new',
      'x-waf': 'new',
    });
    expect(mains()).toMatchObject({
      haproxy: before.haproxy,
      mariadb: before.mariadb,
      [`old-nginx-${before.nginx}`]: before.nginx,
    });

    await expect.poll(isOnline).toBe(true);
    await platform.writeFile(warm, 'go', '');
    expect(await slow).toBe('whole');
    await expect
      .poll(() => Object.keys(mains()).filter((name) => name.startsWith('old-')))
      .toEqual([]);
    expect(await traffic.finish()).toEqual([]);
    expect((await atPanel('/')).status).toBe(200);
    expect(platform.loggedErrors()).toEqual([]);
  });

  it('are served on by daemons that refuse their new config', async () => {
    const before = mains();
    const traffic = steadyTraffic([warm.internalUrl, firewalled]);
    await install(
      newerRelease(
        Object.fromEntries(
          Object.keys(NEW_CONFIGS)
            .slice(0, 4)
            .map((line) => [line, '\n  nonsense;']),
        ),
      ),
    );

    expect(await traffic.finish()).toEqual([]);
    expect(mains()).toEqual(before);
    expect(
      platform
        .loggedErrors()
        .map((line) => /(\w+) refused its new config/.exec(line)?.[1])
        .sort(),
    ).toEqual(['firewall', 'haproxy', 'nginx', 'varnish']);
  });
});

it("the panel's certificate has been renewed by itself", async () => {
  await expect.poll(() => platform.presented(DOMAIN)).not.toBe(pebble.first);
  await expect
    .poll(() => atPanel('/', { rejectUnauthorized: true, ca: pebble.root }))
    .toMatchObject({ status: 200 });
});

it('the first machine joins its own panel, as replicas need, while it serves', async () => {
  const { joinToken } = await platform.json('staff servers token 1');
  const words = ['--url', platform.url, '--join', joinToken, '--agent-port', `${await freePort()}`];
  await expect(install({}, ...words)).rejects.toThrow(`first run: systemctl stop ${AGENT}`);

  const traffic = steadyTraffic([warm.internalUrl]);
  await systemd.stop(AGENT);
  expect(changes(await install({}, ...words))).toEqual(
    expect.arrayContaining([`join ${platform.url}`, `start ${AGENT}`]),
  );
  expect(await accepts({ host: '127.0.0.1', port: Number(words.at(-1)) })).toBe(true);
  await expect.poll(isOnline).toBe(true);
  expect(await traffic.finish()).toEqual([]);
});

it('a shutdown stops every daemon, and MariaDB cleanly', async () => {
  expect((await platform.panel(`platform stop-daemons --data ${platform.data}`)).stderr).toContain(
    'agent is already running',
  );
  await systemd.stop(AGENT);
  expect((await systemd.stop(DAEMONS)).code).toBe(0);
  expect(recordedFamily(platform.data)).toEqual([]);
  expect(readFileSync(join(platform.data, 'logs/mariadb.log'), 'utf8')).toContain(
    'Shutdown complete',
  );
});

it("an agent refuses a newer release's data", async () => {
  writeFileSync(join(platform.data, 'agent/format'), '999\n');
  const { code, stderr } = await platform.panel(`agent --data ${platform.data}`);
  expect([code, stderr]).toEqual([1, expect.stringContaining('written by a newer Bolt Panel')]);
});
