import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { processesUsing } from '../support/processes.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
const exec = (site, command) => platform.panel(`exec --site ${site.id} -- ${command}`);
const remove = (kind, id, name) => platform.panel([kind, 'delete', `${id}`, '--confirm', name]);

it('deleting a site removes its processes, files, routes and cached pages', async () => {
  const site = await platform.createSite({ files: { 'index.php': '<?php echo "old";' } });
  const neighbour = await platform.createSite({ files: { 'index.html': 'neighbour' } });
  const folder = platform.hostFolder(site);
  await platform.panel(`cache mode all --site ${site.id}`);
  await platform.shell(
    site,
    `mkdir -p shut/in; chmod 0 shut; ln -s '${platform.hostFolder(neighbour)}' link`,
  );
  await visit(site.internalUrl);
  expect((await visit(site.internalUrl)).cache).toBe('HIT');
  const command = exec(site, 'sleep 600');
  const inside = () => processesUsing(folder).join('\n');
  await expect.poll(inside).toMatch(/^sleep 600/m);
  expect(inside()).toContain('php-fpm');
  const cached = await platform.cachedObjects();

  expect((await remove('sites', site.id, site.title)).code).toBe(0);

  expect(inside()).toBe('');
  expect((await command).code).not.toBe(0);
  expect(existsSync(folder)).toBe(false);
  expect(existsSync(join(platform.data, `agent/sites/${site.id}.json`))).toBe(false);
  await expect.poll(() => platform.cachedObjects()).toBe(cached - 1);
  expect(await visit(site.internalUrl)).toMatchObject({
    status: 404,
    text: expect.stringMatching(/No site here/),
  });
  expect(await textAt(neighbour.internalUrl)).toBe('neighbour');

  const again = await platform.panel(`sites create ${site.title} --bolt ${site.boltId} --json`);
  expect(await textAt(again.json.internalUrl)).toContain('This site is ready');
});

async function eraseBolt(id, name) {
  for (const step of ['delete', 'erase'])
    await platform.json(`bolts ${step} ${id} --confirm ${name}`);
}

it("a site's database outlives it, and goes with the Bolt", async () => {
  const site = await platform.createSite({ wordpress: true });
  const setUp = 'define("SHORTINIT", true); require "wp-load.php"; echo DB_NAME;';
  const database = join(
    platform.data,
    'mariadb/data',
    await platform.shell(site, 'php', `<?php ${setUp}`),
  );

  await remove('sites', site.id, site.title);
  expect(existsSync(database)).toBe(true);
  await eraseBolt(site.boltId, site.boltName);
  expect(existsSync(database)).toBe(false);
  expect(existsSync(dirname(platform.hostFolder(site)))).toBe(false);
});

it('deleting a Bolt while WordPress is being installed leaves nothing', async () => {
  const { json: job } = await platform.panel(
    'bolts create short-lived --wordpress --no-wait --json',
  );
  const site = await platform.show({ id: job.siteId });
  await eraseBolt(job.boltId, 'short-lived');
  expect(existsSync(platform.hostFolder(site))).toBe(false);
  expect((await visit(site.internalUrl)).status).toBe(404);
  expect((await platform.panel('bolts show short-lived')).code).toBe(3);
});
