import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { connect } from 'node:tls';
import pg from 'pg';
import { beforeAll, describe, expect, test } from 'vitest';
import { cronjobsApi } from '../../src/core/api/cronjobs.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { readIfExists } from '../../src/system/files.ts';
import { VERSION } from '../../src/system/version.ts';
import { useCluster } from '../support/cluster.ts';
import { run } from '../support/commands.ts';
import { ROOT } from '../support/folders.ts';
import { createUser } from '../support/people.ts';

const cluster = useCluster({ PANEL_ALERT_SECONDS: '1' });
const sites = {};
let north, south, panel, customer;

const enrolmentPath = ({ platform }) => join(platform.data, 'agent/enrolment.json');
const enrolmentOf = (machine) => JSON.parse(readFileSync(enrolmentPath(machine), 'utf8'));
const statusAt = async (machine, options) =>
  (await machine.visit(sites[machine.location].internalUrl, options)).status;
const alerts = async () => (await panel.json('staff alerts')).map(({ text }) => text).join('\n');

beforeAll(async () => {
  [[north, south], panel] = [cluster.machines, cluster.panel];
  customer = await createUser(panel);
  for (const { location } of cluster.machines) {
    const files = { 'index.php': `<?php echo '${location} ', getenv('WORD');` };
    sites[location] = await panel.createSite({ person: customer, location, files });
  }
});

test('Bolts in two locations land on the right machines and serve', async () => {
  for (const [machine, other] of [
    [north, south],
    [south, north],
  ]) {
    const site = sites[machine.location];
    expect(site).toMatchObject({
      ip: machine.ip,
      hostname: `${site.internalName}.s${machine.id}.localhost`,
    });
    expect((await machine.visit(site.internalUrl)).text).toBe(`${machine.location} `);
    expect((await other.visit(site.internalUrl)).status).toBe(404);
    expect(await machine.show()).toMatchObject({
      boltCount: 1,
      connection: 'tls',
      agentVersion: VERSION,
      facts: { stoppedDaemons: [] },
    });
  }
});

test("an agent holds its own sites' secrets, and cannot give orders to another", async () => {
  const holds = async ({ platform }, secret) =>
    (await run('grep', ['-rqsFD', 'skip', secret, platform.data])).code === 0;
  for (const machine of [north, south])
    for (const [location, { apikey }] of Object.entries(sites))
      expect(await holds(machine, apikey)).toBe(location === machine.location);
  expect(await holds(north, cluster.key)).toBe(false);

  const ask = (credentials) =>
    new Promise((resolve) => {
      const target = { host: south.ip, port: 4401, path: '/status', rejectUnauthorized: false };
      request({ ...target, ...credentials, agent: false }, () => resolve('answered'))
        .on('error', () => resolve('refused'))
        .end();
    });
  const { key, certificate: cert } = enrolmentOf(north);
  expect([await ask({}), await ask({ key, cert })]).toEqual(['refused', 'refused']);
});

test('a lockdown and a block take effect on both machines', async () => {
  const statuses = () => Promise.all([statusAt(north), statusAt(south)]);
  await panel.json(`staff lockdown create ${customer.email} --type hard`);
  expect(await statuses()).toEqual([503, 503]);
  await panel.json(`staff lockdown lift ${customer.email}`);
  const block = await panel.json(`staff ip-blocks create ${cluster.network.ip}`);
  expect(await statuses()).toEqual([403, 403]);
  await panel.json(`staff ip-blocks delete ${block.id}`);
  expect(await statuses()).toEqual([200, 200]);
});

// Cron comes once a minute, so the other machine is put through its paces meanwhile.
describe('while one machine is cut off', () => {
  let cronjob, cutAt;
  const setWord = (machine, word) =>
    panel.panel(`env set WORD --site ${sites[machine.location].id} --value-stdin`, { input: word });

  beforeAll(async () => {
    cronjob = await panel.admin.client.call(cronjobsApi.create, {
      siteId: sites.south.id,
      schedule: '* * * * *',
      command: 'date +%s | tee ../ran',
    });
    south.cutOff();
    cutAt = Date.now();
  });

  test('its changes show as pending, and staff get an alert', async () => {
    expect(await setWord(south, 'later')).toMatchObject({ code: 8 });
    expect(await panel.show(sites.south)).toMatchObject({
      notice: expect.stringContaining('does not answer'),
    });
    await expect.poll(alerts).toMatch(/south.example.com: Quiet since/);
    expect((await setWord(north, 'now')).code).toBe(0);
  });

  test('a certificate is renewed by itself', async () => {
    const before = enrolmentOf(north).certificate;
    const due = new Date(Date.now() + 59 * DAY).toISOString();
    const client = new pg.Client(cluster.databaseUrl);
    await client.connect();
    await client.query('update servers set certificate_expires_at = $1 where id = $2', [
      due,
      north.id,
    ]);
    await client.end();
    await expect.poll(async () => (await north.show()).certificateExpiresAt).not.toBe(due);

    const { certificate } = enrolmentOf(north);
    expect(certificate).not.toBe(before);
    expect(Date.parse((await north.show()).certificateExpiresAt)).toBe(
      Date.parse(new X509Certificate(certificate).validTo),
    );
    const socket = connect({ host: north.ip, port: 4401, rejectUnauthorized: false });
    await once(
      socket.on('error', () => undefined),
      'secureConnect',
    );
    const presented = socket.getPeerX509Certificate();
    socket.destroy();
    expect(presented.fingerprint256).toBe(new X509Certificate(certificate).fingerprint256);
    expect((await setWord(north, 'renewed')).code).toBe(0);
  });

  test('an agent with a revoked certificate is refused, also once another has joined in its place', async () => {
    const revoked = readFileSync(enrolmentPath(north));
    await panel.json(`staff servers revoke ${north.id} --yes`);
    expect(await setWord(north, 'refused')).toMatchObject({
      code: 8,
      stderr: expect.stringContaining('revoked'),
    });
    expect((await north.visit(sites.north.internalUrl)).text).toBe('north renewed');

    const { joinToken } = await panel.json(`staff servers token ${north.id}`);
    await north.agent.end('SIGTERM');
    await expect(north.start('--url', panel.url, '--join', 'bpj_0')).rejects.toThrow(
      'no such join token',
    );
    await north.start('--url', panel.url, '--join', joinToken);
    await expect
      .poll(async () => (await north.visit(sites.north.internalUrl)).text)
      .toBe('north refused');

    const granted = readFileSync(enrolmentPath(north));
    await north.agent.end('SIGTERM');
    writeFileSync(enrolmentPath(north), revoked);
    await north.start();
    await expect.poll(async () => (await north.show()).notice).toContain('certificate is refused');
    await north.agent.end('SIGTERM');
    writeFileSync(enrolmentPath(north), granted);
  });

  test('an agent of another version is reported, and works on', async () => {
    const copy = join(north.platform.folder, 'other');
    for (const name of ['bin', 'dist', 'package.json'])
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
    for (const name of readdirSync(join(copy, 'dist/parts'))) {
      const path = join(copy, 'dist/parts', name);
      writeFileSync(
        path,
        readFileSync(path, 'utf8').replace(`version:"${VERSION}"`, 'version:"0.0.1"'),
      );
    }
    north.platform.options.bin = join(copy, 'bin/panel.js');
    await north.start();
    const words = `Its agent is version 0.0.1, and the panel ${VERSION}.`;
    await expect.poll(alerts).toContain(`north.example.com: ${words}`);
    expect((await north.show()).notice).toContain(words);
    expect((await setWord(north, 'older')).code).toBe(0);
  });

  test('it serves and runs cron, and catches up when it returns', async () => {
    const ran = join(south.platform.hostFolder(sites.south), 'ran');
    const ranAt = async () => 1000 * Number(await readIfExists(ran));
    await expect.poll(ranAt, { timeout: 90_000 }).toBeGreaterThan(cutAt);
    const script = `http.get({ host: '${south.ip}', port: 8080, headers: { host: '${sites.south.hostname}' } }, (answer) => answer.pipe(process.stdout))`;
    const [program, ...words] = south.within;
    expect((await run(program, [...words, process.execPath, '-e', script])).stdout).toBe('south ');

    south.reconnect();
    await expect
      .poll(async () => (await south.visit(sites.south.internalUrl)).text)
      .toBe('south later');
    await expect
      .poll(() => panel.json(`cron history ${cronjob.id}`))
      .toContainEqual(expect.objectContaining({ output: `${(await ranAt()) / 1000}\n` }));
    await expect
      .poll(() => panel.show(sites.south))
      .toMatchObject({ status: 'online', notice: null });
    expect(cluster.loggedErrors()).toEqual([]);
  });
});
