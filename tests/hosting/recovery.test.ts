import { describe, expect, it } from 'vitest';
import { processesUsing, recorded, recordedFamily } from '../support/processes.ts';
import { isAlive } from '../../src/system/process-id.ts';
import { ownPlatform, usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const DAEMONS = ['haproxy', 'varnish', 'nginx', 'mariadb', 'sshd'];
const daemonsOf = ({ data }) => DAEMONS.map((name) => recorded(data)[name]?.main.pid);

describe('after SIGKILL of `panel serve`', () => {
  it('the next start adopts the daemons, and every acknowledged change is there', async () => {
    const platform = await ownPlatform().serve();
    const site = await platform.createSite({ wordpress: true });
    await platform.panel(`sites update ${site.id} --title Renamed --state staging`);
    await platform.panel(`cache mode all --site ${site.id}`);
    await visit(site.internalUrl);
    const before = daemonsOf(platform);

    await platform.server.end('SIGKILL');
    expect((await visit(`${site.internalUrl}/?p=0`)).status).toBeLessThan(400);
    await platform.serve();

    expect(daemonsOf(platform)).toEqual(before);
    const changes = { title: 'Renamed', state: 'staging', cacheMode: 'all', status: 'online' };
    expect(await platform.show(site)).toMatchObject(changes);
    expect((await visit(site.internalUrl)).cache).toBe('HIT');

    const family = recordedFamily(platform.data);
    expect((await platform.server.end('SIGTERM')).code).toBe(0);
    expect(family.filter(isAlive)).toEqual([]);
    expect(processesUsing(platform.data)).toEqual([]);
  });

  it('the next start replaces daemons that died too, or whose settings changed', async () => {
    const platform = await ownPlatform().serve();
    const site = await platform.createSite({ wordpress: true });
    await platform.server.end('SIGKILL');
    for (const { pid } of recorded(platform.data).mariadb.family) process.kill(pid, 'SIGKILL');
    delete platform.env.PANEL_HTTP_PORT;

    await platform.serve();
    const moved = await platform.show(site);
    expect(moved.internalUrl).not.toBe(site.internalUrl);
    expect(await textAt(moved.internalUrl)).toContain(`<title>${site.title}`);
    expect(await textAt(site.internalUrl)).toContain('ECONNREFUSED');
  });

  it('a job that was under way is finished', async () => {
    const platform = await ownPlatform().serve();
    const { json: job } = await platform.panel('bolts create my-shop --wordpress --no-wait --json');
    const steps = async () => (await platform.panel(`jobs show ${job.id} --json`)).json.steps;
    await expect.poll(async () => (await steps())[0].status, { interval: 1 }).toBe('completed');
    await platform.server.end('SIGKILL');

    await platform.serve();
    expect((await platform.panel(`jobs wait ${job.id}`)).code).toBe(0);
    const { json: site } = await platform.panel('sites show my-shop --json');
    expect(await textAt(site.internalUrl)).toContain('<title>my-shop');
    expect((await platform.panel('db list --bolt my-shop --json')).json).toHaveLength(1);
  });
});

it('SIGTERM leaves no process, not even a command or its background child', async () => {
  const platform = await ownPlatform().serve();
  const site = await platform.createSite({
    files: { 'index.php': '<?php exec("setsid sleep 600 >/dev/null &");' },
  });
  await visit(site.internalUrl);
  const command = platform.panel(`exec --site ${site.id} -- sleep 601`);
  await expect
    .poll(() => processesUsing(platform.data))
    .toEqual(expect.arrayContaining(['sleep 600 ', 'sleep 601 ']));
  const family = recordedFamily(platform.data);

  expect((await platform.server.end('SIGTERM')).code).toBe(0);
  expect((await command).code).not.toBe(0);
  expect(family.filter(isAlive)).toEqual([]);
  expect(processesUsing(platform.data)).toEqual([]);
  expect(platform.loggedErrors()).toEqual([]);
});

describe('a process that dies is started again:', () => {
  const platform = usePlatform();
  let site;

  it.each([...DAEMONS, 'php'])('%s', async (name) => {
    site ??= await platform.createSite({ wordpress: true });
    const isUp = async () => (await textAt(site.internalUrl)).includes(`<title>${site.title}`);
    expect(await isUp()).toBe(true);
    const find = () =>
      Object.entries(recorded(platform.data)).find(([n]) => n.startsWith(name))?.[1].main;
    const dead = find();

    process.kill(dead.pid, 'SIGKILL');
    await expect.poll(async () => (await isUp()) && (find() ?? dead).pid !== dead.pid).toBe(true);
  });
});
