import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { recorded } from '../support/processes.ts';
import { ownPlatform } from '../support/use-platform.ts';
import { visit } from '../support/visit.ts';

it('equal a known mix of requests, across a restart of the agent; probes count for nothing but uptime', async () => {
  const platform = await ownPlatform({
    PANEL_PROBE_SECONDS: '1',
    PANEL_STORAGE_SECONDS: '1',
  }).serve('--no-agent');
  const agent = await platform.launch('agent');
  const idle = await platform.createSite();
  const site = await platform.createSite({
    files: {
      'index.php': '<?php echo "a";',
      'api.php': '<?php header("Content-Type: application/json");',
      'a.css': 'a {}',
      'a.png': 'a',
    },
  });
  await platform.shell(site, 'head -c 5242880 /dev/urandom > big');
  const figures = async ({ id }) =>
    (await platform.admin.client.call(api.statistics.ofSite, { siteId: id })).totals;
  const mix = async () => {
    for (const path of ['', '', 'api.php', 'a.css', 'a.css', 'a.css', 'a.png'])
      expect((await visit(`${site.internalUrl}/${path}`)).status).toBe(200);
  };

  await mix();
  await agent.end('SIGTERM');
  await mix();
  await platform.launch('agent');
  await mix();

  const expected = {
    requests: 21,
    dynamicRequests: 9,
    hits: 10,
    misses: 2,
    bypasses: 9,
    hitRate: 47.6,
    html: 6,
    json: 3,
    css: 9,
    image: 3,
    other: 0,
  };
  await expect
    .poll(() => figures(site))
    .toMatchObject({ ...expected, ttfb: expect.any(Number), uptime: 100 });
  await expect.poll(async () => Math.floor((await figures(site)).storage)).toBe(5);
  expect((await platform.json(`bolts stats ${site.boltId} --range 30d`)).totals).toMatchObject(
    expected,
  );
  expect(await platform.json(`sites usage ${site.id}`)).toMatchObject({
    dynamic_requests: { used: 9, left: 99_991 },
  });
  expect((await platform.panel(`sites stats ${site.id}`)).stdout).toMatch(/^Total\t.*\b21\b/m);

  expect(await figures(idle)).toMatchObject({ requests: 0, ttfb: null, uptime: 100 });
  expect(
    Object.keys(recorded(platform.data)).filter((name) => name.startsWith(`php-${idle.id}-`)),
  ).toEqual([]);
  await platform.shell(idle, 'cd ..; rm -r public');
  await expect.poll(async () => (await figures(idle)).uptime).toBeLessThan(100);
});
