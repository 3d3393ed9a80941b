import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { presentedFingerprint } from '../../src/agent/edge/handshake.ts';
import { api } from '../../src/core/api/registry.ts';
import { backUp } from '../support/backups.ts';
import { orderByCli } from '../support/cdn.ts';
import { useCloudflare } from '../support/cloudflare.ts';
import { useCluster } from '../support/cluster.ts';
import { run } from '../support/commands.ts';
import { useDns } from '../support/dns.ts';
import { TEST_STRING } from '../support/firewall.ts';
import { folderWith } from '../support/folders.ts';
import { itWhenLong } from '../support/long.ts';
import { SHELL } from '../support/malware.ts';
import {
  keepWriting,
  LIST_FILES,
  LIST_TABLES,
  ODD_FILES,
  ODD_TABLES,
  postTo,
  runSql,
  VISITOR_PHP,
  WRITE_PHP,
} from '../support/relocation.ts';
import { giveAddons } from '../support/security.ts';
import { makeKey, sshClient } from '../support/ssh.ts';

const DOMAIN = 'shop.example.com';
const AT_CLOUDFLARE = 'www.equipped.com';
const SLOWLY = { timeout: 60_000, interval: 200 };

const env = {
  PANEL_FORWARD_SECONDS: '2',
  PANEL_TAKEOVER_SECONDS: '5',
  PANEL_SITE_MAIL_PER_HOUR: '1000',
  PANEL_LOG_LEVEL: 'debug',
};
const dns = useDns(env);
const cloudflare = useCloudflare(env);
const cluster = useCluster(env);
let panel, north, south, site, wordpress, odd, key, cronjob, clearing, certificate;

async function sql(database, input) {
  const { code, stdout, stderr } = await panel.panel(`db shell ${database.id}`, { input });
  expect(code, stderr).toBe(0);
  return stdout;
}

const order = (to) => panel.json(`staff bolts move ${site.boltId} --to ${to.id} --yes --no-wait`);
const ending = async ({ id }) => {
  await panel.panel(`jobs wait ${id}`);
  return panel.json(`jobs show ${id}`);
};
const presented = ({ ip }) => presentedFingerprint({ host: ip, httpsPort: 8443 }, DOMAIN);
const lineWith = (job, text) => new RegExp(`^(?=.*"${text}").*"jobId":${job.id}\\b`, 'm');
const letters = () => panel.json(['staff', 'outbox', '--search', 'has moved']);
const forwards = async () =>
  (await panel.json('staff forwards list')).map((row) => `${row.name} ${row.serverName}`).sort();

/** What there is now of one writer's rows, uploads and mails. */
async function written(prefix) {
  const rows = await sql(
    wordpress,
    `SELECT comment_content FROM wp_comments WHERE comment_content LIKE '${prefix}%'`,
  );
  const files = await panel.shell(site, `awk 1 wp-content/uploads/*/*/${prefix}*.txt`);
  const mails = await panel.json(`mail list --site ${site.id} --limit 1000`);
  return [
    rows.trim().split('\n').slice(1).sort(),
    files.trim().split('\n').sort(),
    mails.flatMap(({ subject }) => (subject.startsWith(prefix) ? subject : [])).sort(),
  ];
}

function expectWritten(prefix, keys) {
  return expect.poll(() => written(prefix), SLOWLY).toEqual([keys, keys, keys]);
}

async function openSession() {
  const session = sshClient(await panel.show(site), key).begin('ssh', 'echo in; sleep 600');
  await expect.poll(() => session.output.stdout, SLOWLY).toBe('in\n');
  return session;
}

const originAtCloudflare = () => cloudflare.hostnames.get(AT_CLOUDFLARE).custom_origin_server;

/** A second site in the Bolt, with what WordPress's lacks. */
async function equippedSite() {
  const { id } = await panel.json(`sites create equipped --bolt ${site.boltId}`);
  const other = await panel.show({ id });
  for (const text of ['first', 'second']) {
    const folder = folderWith(panel.folder, { 'index.html': text });
    await panel.json(`deploy ${folder} --site ${id} --atomic`);
  }
  await panel.shell(other, 'cat > ~/site/planted.php', SHELL);
  await giveAddons(panel.admin.client, other, 'malware', 'firewall');
  await panel.json(`security scan ${id}`);
  const [detection] = await panel.json(`security malware list --site ${id}`);
  await panel.json(`security malware quarantine ${detection.id} --yes`);
  const block = await panel.json(`security ip-blocks create ${cluster.network.ip} --site ${id}`);
  await panel.json(`domains add ${AT_CLOUDFLARE} --site ${id} --no-www --ssl none`);
  await orderByCli({ platform: panel, dns }, { person: panel.admin, name: AT_CLOUDFLARE });
  expect(originAtCloudflare()).toBe(`s${north.id}.origin.provider.com`);
  return { other, detection, block, backup: await backUp(panel, other) };
}

/** Every trace of a site or Bolt, and every file of the agent's that holds the site's API key. */
async function leftOn({ platform: { data } }) {
  const names = [
    'cust/0',
    'agent/sites',
    'agent/bolts',
    'agent/pauses',
    'agent/quarantine',
  ].flatMap((folder) => readdirSync(join(data, folder)).filter((name) => name !== '.data-id'));
  const databases = readdirSync(join(data, 'mariadb/data')).filter((name) => /_db\d/.test(name));
  const { stdout } = await run('grep', ['-rlF', site.apikey, join(data, 'agent')]);
  return [...names, ...databases, ...stdout.split('\n').filter(Boolean)];
}

/** A request in flight, which holds a move in its pause until `release`. */
async function slowWrite(machine, name) {
  const inSite = (file) => join(machine.platform.hostFolder(site), 'site', file);
  await panel.shell(site, 'rm -f ../entered ../go');
  const answer = postTo(machine, site, `key=${name}&slow=1`);
  await expect.poll(() => existsSync(inSite('entered')), SLOWLY).toBe(true);
  return () => (writeFileSync(inSite('go'), ''), answer);
}

async function untilPaused({ platform }, reached = 'closed') {
  const stage = async () =>
    (await run('cat', [join(platform.data, `agent/pauses/${site.boltId}.json`)])).stdout;
  await expect.poll(stage, SLOWLY).toContain(reached);
}

beforeAll(async () => {
  [panel, [north, south]] = [cluster.panel, cluster.machines];
  site = await panel.createSite({
    location: 'north',
    wordpress: true,
    files: { 'write.php': WRITE_PHP, 'visitor.php': VISITOR_PHP },
  });
  [wordpress] = await panel.json(`db list --site ${site.id}`);
  odd = await panel.json(`db create odd --bolt ${site.boltId}`);
  await sql(odd, ODD_TABLES);
  await panel.shell(site, ODD_FILES);
  await panel.json(`domains add ${DOMAIN} --site ${site.id} --no-www --ssl self-signed`);
  await dns.point(DOMAIN, north.ip);
  certificate = await presented(north);
  key = makeKey(panel.folder);
  await panel.json(`ssh-keys add ${key.path}.pub --site ${site.id}`);
  await panel.json(`access set keys --site ${site.id}`);
});

describe('a move that fails', () => {
  it('copies nothing to a server that visitors could not be forwarded to', async () => {
    const route = (verb) => run('ip', ['-n', north.name, 'route', verb, 'unreachable', south.ip]);
    await route('add');
    const job = await ending(await order(south)).finally(() => route('del'));
    expect(job.error).toBe(
      `north.example.com cannot forward visitors to port 8443 of ${south.ip}. The connection fails (EHOSTUNREACH).`,
    );
    expect(job.steps[0].status).toBe('failed');
  });

  it("outlasts the old server's agent, and is given up when the new one's dies", async () => {
    const session = await openSession();
    const command = '[ -e ~/quick ] || sleep 600; echo ran';
    const given = ['--schedule', '0 0 29 2 *', '--command', command];
    cronjob = await panel.json(['cron', 'create', '--site', `${site.id}`, ...given]);
    // The move waits for this run, and ends the logins only afterwards.
    await panel.panel(`cron run ${cronjob.id} --timeout 0`);
    const release = await slowWrite(north, 'given');
    const ordered = await order(south);
    await untilPaused(north, 'quiet');
    await north.agent.end('SIGKILL');
    await north.start();
    await untilPaused(north);
    await expect.poll(() => session.child.exitCode).toBe(255);

    const waiting = postTo(north, site, 'key=givenup');
    await south.agent.end('SIGKILL');
    expect((await release()).text).toBe('stored');
    const job = await ending(ordered);
    expect(job.error).toContain('The new server is not available');
    expect((await waiting).text).toBe('stored');
    await expectWritten('given', ['given', 'givenup']);

    clearing = { id: /will be cleared by job (\d+)/.exec(job.log.at(-1).line)[1] };
    await south.start();
    expect((await ending(clearing)).status).toBe('completed');
    expect(await leftOn(south)).toEqual([]);
  });

  it('since it is canceled lets the waiting visitors through', async () => {
    const release = await slowWrite(north, 'canceled');
    const ordered = await order(south);
    await untilPaused(north);
    const waiting = postTo(north, site, 'key=canceledtoo');
    await panel.admin.client.call(api.jobs.cancel, { jobId: ordered.id });
    // Another replica hears of it within a second, and the move could be through by then.
    await expect.poll(() => north.agent.output.stderr).toMatch(lineWith(ordered, 'resumeBolt'));
    await release();
    expect((await ending(ordered)).status).toBe('canceled');
    expect((await waiting).text).toBe('stored');
    await expectWritten('canceled', ['canceled', 'canceledtoo']);
    expect(await leftOn(south)).toEqual([]);
  });

  itWhenLong(
    'in its pause leaves the Bolt serving where it was, and nothing on the new server',
    async () => {
      // MariaDB keeps a trigger whose column has gone, and refuses to make it again.
      await sql(
        odd,
        `CREATE TABLE stale (a INT, b INT); CREATE TRIGGER stale BEFORE INSERT ON stale FOR EACH ROW SET NEW.b = 1;
       ALTER TABLE stale DROP b`,
      );
      const writer = keepWriting(north, site, 'failed');
      const job = await ending(await order(south));
      const { stored, failed } = await writer.stop();
      await sql(odd, 'DROP TABLE stale');

      expect(job.error).toMatch(/^The database \w+ could not be copied.*Unknown column 'b'/);
      expect(job.steps[4].status).toBe('failed');
      expect(failed).toEqual([]);
      await expectWritten('failed', stored);
      expect((await postTo(north, site, 'key=after')).text).toBe('stored');
      expect(await sshClient(await panel.show(site), key).getsIn()).toBe(true);
      expect(await leftOn(south)).toEqual([]);
    },
  );
});

describe('a WordPress Bolt that moves while a client writes to it', () => {
  let job, equipped;

  it('loses no acknowledged write, and fails no request', async () => {
    equipped = await equippedSite();
    const session = await openSession();
    const contents = async () => [await panel.shell(site, LIST_FILES), await sql(odd, LIST_TABLES)];
    const original = await contents();
    const writer = keepWriting(north, site, 'moved');
    const ordered = await order(south);

    const refused = await panel.panel(`sites create another --bolt ${site.boltId}`);
    expect(refused.stderr).toContain('The Bolt is being moved');

    job = await ending(ordered);
    const before = writer.stored.length;
    await expect.poll(() => writer.stored.length, SLOWLY).toBeGreaterThan(before + 2);
    const { stored, failed } = await writer.stop();

    expect(job.status, job.error).toBe('completed');
    expect(failed).toEqual([]);
    await expectWritten('moved', stored);
    expect(await contents()).toEqual(original);
    expect((await session.done).code).not.toBe(0);
    expect(await leftOn(north)).toEqual([]);
  });

  it('has Cloudflare send its visitors to the new server, and is not announced there again', async () => {
    await expect.poll(originAtCloudflare).toBe(`s${south.id}.origin.provider.com`);
    const ownership = async () =>
      (await panel.json(`cdn show ${AT_CLOUDFLARE}`)).entries[0].steps.ownership.status;
    await expect.poll(ownership).toBe('complete');
    const { rows } = await panel.admin.client.call(api.mail.list, { q: 'is on the CDN' });
    expect(rows).toHaveLength(1);
  });

  it("brings along its sites' releases, quarantine, protections, cronjobs and backups", async () => {
    const { other, detection, block, backup } = equipped;
    const visit = (path) => north.visit(`${other.internalUrl}${path}`);
    expect((await visit('/')).status).toBe(403);
    await panel.json(`security ip-blocks delete ${block.id} --site ${other.id}`);
    expect((await visit('/')).text).toBe('second');
    expect((await visit(`/?${TEST_STRING}`)).status).toBe(403);
    await panel.json(`git rollback --site ${other.id}`);
    expect((await visit('/')).text).toBe('first');
    await panel.json(`security malware restore ${detection.id}`);
    expect(await panel.shell(other, 'cat ~/site/planted.php')).toBe(SHELL);

    expect(await panel.json(`backups list --site ${other.id}`)).toMatchObject([{ id: backup.id }]);
    await panel.json(`backups restore ${backup.id} --yes --skip-backup`);
    expect((await visit('/')).text).toBe('second');
    await panel.json(`sites delete ${other.id} --confirm ${other.title} --skip-backup`);

    await panel.shell(site, 'touch ~/quick');
    expect((await panel.panel(`cron run ${cronjob.id}`)).stdout).toBe('ran\n');
    expect(await panel.json(`cron history ${cronjob.id}`)).toMatchObject([
      { status: 'completed' },
      { status: 'failed' },
    ]);
  });

  it("is safe from a retry of an earlier move's clearing", async () => {
    await runSql(cluster, `update jobs set status = 'failed' where id = ${clearing.id}`);
    await panel.panel(`jobs retry ${clearing.id}`);
    expect((await ending(clearing)).error).toContain('A later move has brought the Bolt');
  });

  it('is known by its new address, of which its owner is told', async () => {
    const moved = await panel.show(site);
    expect(moved).toMatchObject({
      ip: south.ip,
      sshHost: south.ip,
      location: 'south',
      status: 'online',
    });
    expect(moved.hostname).toBe(site.hostname);
    expect(await sshClient(moved, key).getsIn()).toBe(true);
    const [mail] = await letters();
    for (const fact of [`A ${south.ip}`, DOMAIN, moved.sshHostFingerprint])
      expect(mail.body).toContain(fact);
  });

  it('has each request in its log once, from before the move and after', async () => {
    const log = async () => (await panel.panel(`logs --site ${site.id} --lines 1000`)).stdout;
    const [, uploads] = await written('');
    await expect
      .poll(async () => (await log()).match(/POST \/write.php/g))
      .toHaveLength(uploads.length);
  });

  it("is reached through the old edge with the visitor's address and scheme", async () => {
    const seen = async (machine, url, options) =>
      (await machine.visit(`${url}/visitor.php`, { rejectUnauthorized: false, ...options })).text;
    const visitor = cluster.network.ip;
    expect([await presented(north), await presented(south)]).toEqual([certificate, certificate]);
    expect(await seen(north, `http://${DOMAIN}:8080`)).toBe(`${visitor} http 8080`);
    expect(await seen(north, `https://${DOMAIN}:8443`)).toBe(`${visitor} https 8443`);
    const headers = { 'x-panel-forward': `${'0'.repeat(64)}|1|http|1|192.0.2.1` };
    for (const machine of [north, south])
      expect(
        await seen(machine, `https://${DOMAIN}:8443`, { headers, servername: 'forwarded' }),
      ).toBe(`${visitor} https 8443`);

    const block = await panel.json(`security ip-blocks create ${visitor} --site ${site.id}`);
    expect((await north.visit(`http://${DOMAIN}:8080`)).status).toBe(403);
    await panel.json(`security ip-blocks delete ${block.id} --site ${site.id}`);
  });

  it('is forwarded for a domain that is added later, and by an edge that has restarted', async () => {
    await panel.json(`domains add late.example.com --site ${site.id} --no-www --ssl none`);
    const status = async () =>
      (await north.visit('http://late.example.com:8080/visitor.php')).status;
    await expect.poll(status, SLOWLY).toBe(200);
    await panel.json(`staff servers restart ${north.id} haproxy --yes`);
    expect([await status(), await presented(north)]).toEqual([200, certificate]);
    await panel.json('staff forwards end late.example.com --yes');
    expect(await status()).toBe(404);
  });

  it('is forwarded until DNS has followed', async () => {
    expect(await forwards()).toEqual(
      [`${DOMAIN} north.example.com`, `${site.hostname} north.example.com`].sort(),
    );
    const { stderr } = await panel.panel(`staff servers delete ${north.id} --yes`);
    expect(stderr).toContain('The server still forwards 2 names');
    await dns.unpoint(DOMAIN);
    await dns.point(DOMAIN, south.ip);
    await expect
      .poll(async () => (await north.visit(`http://${DOMAIN}:8080`)).status, SLOWLY)
      .toBe(404);
    expect(await forwards()).toEqual([`${site.hostname} north.example.com`]);
  });

  itWhenLong('moves back, exactly, although the agent dies in the pause', async () => {
    const release = await slowWrite(south, 'slow');
    const ordered = await order(north);
    await untilPaused(south);
    expect((await panel.panel(`exec --site ${site.id} -- true`)).stderr).toContain(
      'paused for a move',
    );
    const waiting = postTo(north, site, 'key=slowwaiting');
    // What a plugin's update can do: new content, with the same size and time.
    const folder = join(south.platform.hostFolder(site), 'home/odd');
    await run('sh', ['-c', 'echo new > same-size; touch -d @499162500 same-size; rm doomed'], {
      cwd: folder,
    });
    await south.agent.end('SIGKILL');
    // Its row and upload need no agent. Its mail waits for one.
    const answer = release();
    await south.start();
    expect((await answer).text).toBe('stored');

    job = await ending(ordered);
    expect(job.status, job.error).toBe('completed');
    expect((await waiting).text).toBe('stored');
    await expectWritten('slow', ['slow', 'slowwaiting']);
    expect(await panel.shell(site, 'cat ~/odd/same-size; ls ~/odd')).toMatch(
      /^new\n(?![^]*doomed)/,
    );
    expect(await forwards()).toEqual(
      [
        `${DOMAIN} south.example.com`,
        `${site.hostname} south.example.com`,
        'late.example.com south.example.com',
      ].sort(),
    );
    expect((await south.visit(`http://${DOMAIN}:8080/visitor.php`)).status).toBe(200);
    expect(await leftOn(south)).toEqual([]);
  });

  itWhenLong('moves once although its replica is killed in the pause', async () => {
    const release = await slowWrite(north, 'killed');
    const writer = keepWriting(north, site, 'killed');
    const ordered = await order(south);
    await untilPaused(north);
    const runs = lineWith(ordered, 'A job runs');
    const runner = cluster.replicas.find(({ server }) => runs.test(server.output.stderr));
    process.kill(Number(runner.apiPid()), 'SIGKILL');
    await runner.server.end('SIGKILL');
    expect((await release()).text).toBe('stored');
    await runner.serve('--no-agent');

    job = await ending(ordered);
    const { stored, failed } = await writer.stop();
    expect(job.status, job.error).toBe('completed');
    expect(job.log.filter(({ line }) => line.startsWith('Resuming'))).toHaveLength(1);
    expect(failed).toEqual([]);
    await expectWritten('killed', ['killed', ...stored]);
    expect(await letters()).toHaveLength(3);
    expect(await leftOn(north)).toEqual([]);
  });

  it('ends its forwards when the site is deleted', async () => {
    await panel.json(`sites delete ${site.id} --confirm ${site.title} --skip-backup`);
    await expect
      .poll(async () => (await north.visit(`http://${DOMAIN}:8080`)).text, SLOWLY)
      .toContain('No site here');
    await expect
      .poll(() => readdirSync(join(north.platform.data, 'agent/forwards')), SLOWLY)
      .toEqual([]);
    expect(cluster.loggedErrors()).toEqual([]);
  });
});
