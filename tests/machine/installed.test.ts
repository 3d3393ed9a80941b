// `panel install` on a whole Debian 12: its systemd, ports 80 and 443, cgroups v2 and project quotas.
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { shellWord } from '../../src/core/rules/text.ts';
import { folderWith } from '../support/folders.ts';
import { ADMIN, signIn } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { makeKey, sshClient } from '../support/ssh.ts';
import { textAt, visit } from '../support/visit.ts';
import { API_PORT, Guest } from './guest.ts';

const DOMAIN = 'panel.example.com';
const UNITS = ['server', 'daemons', 'agent'].map((name) => `bolt-panel-${name}`);
const GROUP = '/sys/fs/cgroup/system.slice/bolt-panel-daemons.service';
const SMALL = {
  ...{ id: 'small', name: 'Small', price: 0, sites: 5, storage: 200, phpMemoryLimit: 64 },
  ...{ siteMemory: 192, siteCpu: 50, siteProcesses: 40 },
};
const FILES = {
  'index.php': '<?php echo "served";',
  'greedy.php': '<?php ini_set("memory_limit", "-1"); str_repeat($argv[1] ?? "x", 300 << 20);',
  'spawn.php': '<?php for ($i = 0; $i < 50; $i++) @exec("sleep 600 >/dev/null 2>&1 &");',
};

const guest = new Guest();
// It starts nothing here: it is the CLI and the API client of the guest's panel.
const platform = new Platform({ PANEL_PLANS: JSON.stringify([SMALL]) }, { fromNothing: true });
let site, neighbour, shop;

const forwarded = (port) => ({ port: guest.ports[port], rejectUnauthorized: false });
const at = ({ internalUrl }, path = '') => visit(internalUrl + path, forwarded(80));
const pageOf = ({ internalUrl }) => textAt(internalUrl, forwarded(80));
const exec = ({ id }, script) => platform.panel(['exec', '--site', `${id}`, 'sh', '-c', script]);
const reading = (of, file) => guest.shell(`cat ${GROUP}/panel-*/${of.internalName}/${file}`);
const mainPid = (unit) => guest.shell(`systemctl show --value -p MainPID ${unit}`);
const works = async () => (await exec(neighbour, 'true')).code === 0;

beforeAll(async () => {
  await guest.switchOn(platform.folder, process.env.TEST_FILE_SYSTEM ?? 'xfs');
  const settings = Object.entries(platform.env)
    .filter(([name]) => name !== 'PANEL_CONFIG_DIR')
    .map(([name, value]) => `${name}=${shellWord(value)}`);
  await guest.shell(
    `${settings.join(' ')} panel install --yes --base-domain example.net --panel-domain ${DOMAIN}`,
  );
  platform.url = `http://127.0.0.1:${guest.ports[API_PORT]}`;
  platform.admin = await signIn(platform.url, ADMIN);
  Object.assign(platform.env, { PANEL_URL: platform.url, PANEL_TOKEN: platform.admin.token });
  const isOnline = async () => (await platform.json('staff servers list'))[0].status === 'online';
  await vi.waitUntil(isOnline, { timeout: 600_000, interval: 2000 });
  site = await platform.createSite({ files: FILES });
  neighbour = await platform.createSite({ files: { 'index.php': '<?php echo "next door";' } });
});

afterAll(async () => {
  await guest.switchOff();
  await platform.remove();
});

describe('the installation', () => {
  it("leaves Debian's own services off, also when their packages are upgraded", async () => {
    const packages = '{haproxy,nginx,nginx-common,varnish,mariadb-server,php8.2-fpm}';
    await guest.shell(
      `DEBIAN_FRONTEND=noninteractive dpkg -i /var/cache/apt/archives/${packages}_*.deb; ldconfig`,
    );
    const services = ['haproxy', 'nginx', 'varnish', 'varnishncsa', 'mariadb', 'php8.2-fpm'];
    const ask = async (verb) =>
      (await guest.attempt(`systemctl ${verb} ${services.join(' ')}`)).stdout;
    expect(await ask('is-active')).toBe('inactive\n'.repeat(services.length));
    expect(await ask('is-enabled')).toBe('masked\n'.repeat(services.length));
  });

  it('satisfies the doctor, and is then unchanged', async () => {
    const report = await guest.shell('panel doctor');
    for (const name of ['Memory limits', 'CPU limits', 'Process limits', 'Storage quotas'])
      expect(report).toContain(`ok    ${name}: enforced`);
    expect(await guest.shell('panel install --yes')).toContain('Everything is as it should be');
  });

  it('serves WordPress and the panel on ports 80 and 443', async () => {
    shop = await platform.createSite({ wordpress: true });
    const { host } = new URL(shop.internalUrl);
    expect(shop.internalUrl).toBe(`http://${shop.internalName}.example.net`);
    expect(await pageOf(shop)).toContain(`href="http://${host}/`);
    expect(await textAt(`https://${host}`, forwarded(443))).toContain(`href="https://${host}/`);
    const { headers } = await visit(`http://${DOMAIN}/login`, forwarded(80));
    expect(headers.location).toBe(`https://${DOMAIN}/login`);
    expect(await textAt(headers.location, forwarded(443))).toContain('<script type="module"');
  });
});

describe('cgroups v2', () => {
  it('hold a site to its memory in requests, commands and logins, and end nothing else', async () => {
    const before = await Promise.all(UNITS.map(mainPid));
    expect((await at(site, '/greedy.php')).status).toBe(502);
    expect((await exec(site, 'php greedy.php')).code).toBe(137);

    const key = makeKey(platform.folder);
    await platform.json(`ssh-keys add ${key.path}.pub --site ${site.id}`);
    const login = sshClient({ ...site, sshHost: '127.0.0.1', sshPort: guest.ports[2222] }, key);
    const { stdout, stderr } = await login.run('ssh', `php ${site.webRoot}/greedy.php; echo $?`);
    expect(stdout, stderr).toBe('137\n');

    expect([await pageOf(site), await pageOf(neighbour)]).toEqual(['served', 'next door']);
    expect(await Promise.all(UNITS.map(mainPid))).toEqual(before);
  });

  it('hold it to its share of a core and its processes, also after systemd has reloaded', async () => {
    await guest.shell('systemctl daemon-reload');
    await at(site, '/spawn.php');
    expect(await reading(site, 'pids.events')).toMatch(/^max [1-9]/);
    expect(await reading(site, 'cpu.stat')).toMatch(/nr_throttled [1-9]/);
    expect(await works()).toBe(true);
    await platform.admin.client.call(api.php.reload, { siteId: site.id });
    expect((await exec(site, 'true')).code).toBe(0);
  });
});

describe('project quotas', () => {
  const FULL = /No space left|quota exceeded/;
  let sibling;

  it("stop a Bolt's sites together, and no other Bolt's", async () => {
    sibling = await platform.json(`sites create sibling --bolt ${site.boltId}`);
    await platform.shell(site, 'fallocate -l 700M ~/big');
    expect((await exec(sibling, 'fallocate -l 20M more')).stderr).toMatch(FULL);
    await platform.shell(neighbour, 'fallocate -l 20M more; rm more');
    expect((await exec(sibling, 'touch free; chattr -p 0 free')).stderr).toContain('chattr:');
    await platform.shell(site, 'rm ~/big');
    await platform.shell(sibling, 'fallocate -l 20M more; rm more');
  });

  it('count what a deploy, a copy and a restore bring', async () => {
    const project = async (of) => parseInt(await platform.shell(of, 'lsattr -p index.php'));
    const own = await project(site);
    const release = folderWith(platform.folder, { 'index.php': '<?php echo "released";' });
    await platform.json(`deploy ${release} --atomic --site ${sibling.id}`);
    expect([await pageOf(sibling), await project(sibling)]).toEqual(['released', own]);

    await platform.json(`sites copy ${neighbour.id} ${sibling.id} --files --yes`);
    expect([await pageOf(sibling), await project(sibling)]).toEqual(['next door', own]);

    const [backup] = await platform.json(`backups list --site ${sibling.id}`);
    await platform.json(`backups restore ${backup.id} --skip-backup --yes`);
    expect([await pageOf(sibling), await project(sibling)]).toEqual(['released', own]);
    expect(await project(neighbour)).not.toBe(own);
    expect((await exec(sibling, 'fallocate -l 720M ~/big')).stderr).toMatch(FULL);
  });
});

describe('systemd', () => {
  it('starts a killed agent and server again, while the same daemons serve on', async () => {
    const daemons = () => guest.shell("pgrep -x 'haproxy|mariadbd|varnishd'");
    const before = await daemons();
    for (const unit of ['bolt-panel-agent', 'bolt-panel-server']) {
      const pid = await mainPid(unit);
      await guest.shell(`kill -KILL ${pid}`);
      expect((await visit(`${shop.internalUrl}/readme.html`, forwarded(80))).status).toBe(200);
      await expect.poll(() => mainPid(unit)).not.toMatch(new RegExp(`^(0|${pid})$`));
      await expect.poll(works).toBe(true);
    }
    expect(await daemons()).toBe(before);
  });

  it('stops MariaDB in good order at a reboot, and brings the sites back with their limits', async () => {
    await guest.rebootWith('systemctl reboot');
    await expect.poll(() => pageOf(shop)).toContain(`<title>${shop.title}`);
    await expect.poll(works).toBe(true);
    const log = await guest.shell('cat /var/lib/bolt-panel/logs/mariadb.log');
    expect(log).toContain('Shutdown complete');
    expect(log).not.toMatch(/crash recovery/i);
    expect(await reading(site, 'memory.max')).toBe(`${SMALL.siteMemory << 20}`);
    expect((await exec(site, 'fallocate -l 720M ~/big')).code).toBe(1);
    expect(await guest.shell('systemctl --failed --no-legend')).toBe('');
  });

  it('has every acknowledged change after a power cut', async () => {
    const late = await platform.createSite();
    await guest.rebootWith('echo b >/proc/sysrq-trigger');
    await expect.poll(() => pageOf(shop)).toContain(`<title>${shop.title}`);
    await expect.poll(works).toBe(true);
    await platform.writeFile(late, 'index.html', 'late');
    expect(await pageOf(late)).toBe('late');
  });

  it('stops the sites with their service, and the doctor does not judge limits from its shell', async () => {
    await guest.shell('systemctl stop bolt-panel-daemons');
    expect((await guest.attempt("pgrep -l 'haproxy|mariadbd|varnishd|php'")).stdout).toBe('');
    // As after a start that has failed.
    await guest.shell('rm /var/lib/bolt-panel/agent/unenforced.json');
    expect((await guest.attempt('panel doctor')).stdout).toContain('Memory limits: not checked');
  });

  it('delegates a scope to `panel serve`, which then limits the sites too', async () => {
    await guest.shell(`systemctl stop bolt-panel-server
      setsid -f systemd-run --scope -p Delegate=yes panel serve --data /var/lib/bolt-panel &>serve.log </dev/null`);
    await expect.poll(works).toBe(true);
    expect((await exec(site, 'php greedy.php')).code).toBe(137);
  });
});
