import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mailsTo } from '../support/accounts.ts';
import { ADMIN } from '../support/people.ts';
import { giveAddons } from '../support/security.ts';
import { isRoot, onFullDisk } from '../support/folders.ts';
import { itWhenLong } from '../support/long.ts';
import { ownPlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const FILES = { 'index.php': '<?php echo "up";' };
const secondAnswer = async ({ internalUrl }) =>
  (await visit(internalUrl)) && (await visit(internalUrl)).cache;

/** The agent cannot keep this site's spec until the returned function is called. */
function blockSpec(platform, siteId) {
  const path = join(platform.data, `agent/sites/${siteId}.json`);
  rmSync(path, { force: true });
  mkdirSync(path);
  return () => rmSync(path, { recursive: true });
}

async function serverAndAgent(env) {
  const platform = await ownPlatform(env).serve('--no-agent');
  const agent = await platform.launch('agent');
  const status = async () => (await platform.panel('staff servers list --json')).json[0].status;
  await expect.poll(status).toBe('online');
  return { platform, agent, site: await platform.createSite({ files: FILES }) };
}

it('a change that the agent rejects is undone, and works once the cause is gone', async () => {
  const platform = await ownPlatform().serve();
  const site = await platform.createSite({ files: FILES });
  const unblock = blockSpec(platform, site.id);

  const refused = await platform.panel(`cache mode all --site ${site.id}`);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toContain('nothing was changed');
  expect((await platform.show(site)).cacheMode).toBe('static');
  expect(await secondAnswer(site)).toBe('BYPASS');

  unblock();
  expect((await platform.panel(`cache mode all --site ${site.id}`)).code).toBe(0);
  expect(await secondAnswer(site)).toBe('HIT');
});

it('a new site that the agent rejects is not left half made', async () => {
  const platform = await ownPlatform().serve();
  const { id, boltId } = await platform.createSite();
  blockSpec(platform, id + 1);
  expect((await platform.panel(`sites create Second --bolt ${boltId}`)).code).toBe(1);
  expect((await platform.panel('sites list --json')).json.map((site) => site.id)).toEqual([id]);
});

it('a change made while the agent is away is pending, and then applied, also beside a firewall that cannot run', async () => {
  const { platform, agent, site } = await serverAndAgent({ PANEL_FIREWALL_RULES: '/no/rules' });
  await visit(site.internalUrl);
  await agent.end('SIGTERM');
  expect(await textAt(site.internalUrl)).toBe('up');

  const change = await platform.panel(`cache mode all --site ${site.id}`);
  expect(change.code).toBe(8);
  expect(change.stderr).toContain('Saved, and waiting for a server.');
  expect(await secondAnswer(site)).toBe('BYPASS');
  await giveAddons(platform.admin.client, site, 'firewall');

  await platform.launch('agent');
  await expect.poll(async () => (await platform.show(site)).status).toBe('online');
  expect(await secondAnswer(site)).toBe('HIT');
  expect(await platform.json(`security firewall list --site ${site.id}`)).toMatchObject([
    { hasFirewall: true, firewallMode: 'off' },
  ]);
  expect((await mailsTo(platform, ADMIN.email)).map(({ body }) => body).join()).toMatch(
    /It is off for .*panel setup/s,
  );
});

it.runIf(isRoot)(
  'a change cut short leaves no trace, and a pending one waits for room',
  async () => {
    const { platform, agent, site } = await serverAndAgent();
    const specs = join(platform.data, 'agent/sites');
    const path = join(specs, `${site.id}.json`);
    const before = readFileSync(path);
    await platform.json(`domains add a.brief.com --site ${site.id}`);
    await agent.end('SIGKILL');
    // As if it had died once the edge had the domain, and before it kept the spec.
    writeFileSync(`${path}.0.tmp`, '');
    writeFileSync(path, before);
    expect((await platform.panel('domains delete a.brief.com --confirm a.brief.com')).code).toBe(8);

    await onFullDisk(specs, async () => {
      // Blanks may follow JSON, and take the room that its next version needs.
      const fill = () => writeFileSync(path, Buffer.alloc(2 ** 20, ' '), { flag: 'a' });
      expect(fill).toThrow('ENOSPC');
      await platform.launch('agent');
      await expect
        .poll(() => platform.show(site))
        .toMatchObject({ status: 'pending', notice: expect.stringContaining('disk is full') });
      writeFileSync(path, before);
      await expect
        .poll(() => platform.show(site))
        .toMatchObject({ status: 'online', domains: [site.hostname] });
    });
    expect(await textAt(platform.address('a.brief.com'))).toContain('No site here');
  },
);

itWhenLong(
  'a pending change that the agent then rejects is undone, and the site says so',
  async () => {
    const { platform, agent, site } = await serverAndAgent();
    await platform.server.end('SIGTERM');
    await agent.end('SIGTERM');
    await platform.serve('--no-agent');
    expect((await platform.panel(`cache mode all --site ${site.id}`)).code).toBe(8);
    await platform.server.end('SIGTERM');
    await platform.launch('agent');
    blockSpec(platform, site.id);

    await platform.serve('--no-agent');
    await expect
      .poll(() => platform.show(site))
      .toMatchObject({ cacheMode: 'static', notice: expect.stringMatching(/undone|refused/) });
    expect(await secondAnswer(site)).toBe('BYPASS');
  },
);

it('the agent starts and serves its sites with no server at all', async () => {
  const platform = await ownPlatform().serve();
  const site = await platform.createSite({ files: FILES });
  await platform.server.end('SIGTERM');
  await platform.launch('agent', '--stop-daemons');
  expect(await textAt(site.internalUrl)).toBe('up');
});
