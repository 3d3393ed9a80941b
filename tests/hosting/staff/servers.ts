import { rmSync, writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { layoutOf } from '../../../src/agent/layout.ts';
import { api } from '../../../src/core/api/registry.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { runFolderOf } from '../../../src/platform/folders.ts';
import { converse } from '../../../src/system/sockets.ts';
import { createBolt } from '../../support/api-server.ts';
import { run } from '../../support/commands.ts';
import { createUser } from '../../support/people.ts';
import { makeKey, sshClient } from '../../support/ssh.ts';
import { textAt } from '../../support/visit.ts';

export function testServers({ platform, newPage, call, statusOf }) {
  describe('a rebuild', () => {
    const MEMORY = '<?php echo ini_get("memory_limit");';
    const layout = () =>
      layoutOf({ dataFolder: platform.data, runFolder: runFolderOf(platform.data) });
    const rebuild = async (flags = '') =>
      (await platform.json(`staff rebuild-config${flags}`)).drift;
    let site, key;

    beforeAll(async () => {
      site = await platform.createSite({ files: { 'index.php': MEMORY } });
      key = makeKey(platform.folder);
      await call(api.ssh.addKey, { siteId: site.id, sshkey: key.publicKey });
    });

    const state = async () => [await textAt(site.internalUrl), await sshClient(site, key).getsIn()];

    it('repairs and reports config that was deleted or damaged', async () => {
      const { siteConfig, siteSpecs, sshConfig, edgeConfig, edgeSockets } = layout();
      expect(await rebuild()).toEqual([]);

      writeFileSync(join(siteConfig, `${site.id}/zz.ini`), 'memory_limit = 77M', { mode: 0o644 });
      rmSync(join(siteSpecs, `${site.id}.json`));
      rmSync(join(sshConfig, 'site-keys', site.internalName));
      writeFileSync(join(edgeConfig, 'haproxy.cfg'), 'nonsense');
      expect(await state()).toEqual(['77M', false]);
      writeFileSync(join(siteConfig, `${site.id}/php.ini`), 'memory_limit = 1M');
      await converse(
        join(edgeSockets, 'admin.sock'),
        `del map ${edgeConfig}/hosts.map ${site.hostname}\n`,
      );
      expect(await statusOf(site)).toBe(404);

      expect(
        (await rebuild(` --site ${site.id}`)).map((line) => line.replace(/^\S+ /, '')),
      ).toEqual([
        `${site.internalName} of the SSH accounts was missing.`,
        'haproxy.cfg of haproxy had been changed.',
        `The edge's hosts.map was wrong for ${site.hostname}.`,
        "The machine's copy of its settings was missing or different.",
        'php.ini of its config had been changed.',
        'zz.ini did not belong to the config.',
      ]);
      expect(await state()).toEqual(['256M', true]);
      expect(await rebuild(' --server 1')).toEqual([]);
    });

    it('brings back the whole folder of generated config', async () => {
      rmSync(dirname(layout().siteConfig), { recursive: true });
      expect((await rebuild()).join('\n')).toMatch(
        /cache\.vcl[^]*nginx\.conf[^]*sshd_config[^]*hosts\.map[^]*fpm\.conf/,
      );
      expect(await state()).toEqual(['256M', true]);
      expect(await rebuild()).toEqual([]);
    });
  });

  describe('a server', () => {
    it("reports the machine's real facts and its daemons' logs", async () => {
      const { facts } = await platform.json('staff servers show 1');
      expect(facts).toMatchObject({
        threads: cpus().length,
        memory: Math.floor(totalmem() / 2 ** 20),
        stoppedDaemons: [],
      });
      expect((await run('haproxy', ['-v'])).stdout).toContain(`version ${facts.versions.haproxy}`);
      expect(Object.values(facts.versions)).toEqual(
        Array(7).fill(expect.stringMatching(/^\d+\.\d+/)),
      );
      expect((await platform.panel('staff servers logs 1 --daemon mariadb')).stdout).toContain(
        'ready for connections',
      );
    });

    it('that is legacy gives its sites the old web root', async () => {
      const site = await platform.createSite({
        files: { 'index.php': '<?php echo count(glob("/kunder/*/*/public/*"));' },
      });
      expect(await textAt(site.internalUrl)).toBe('0');
      await platform.json('staff servers update 1 --legacy');
      onTestFinished(() => call(api.servers.update, { serverId: 1, isLegacy: false }));
      expect((await platform.panel(`sites show ${site.id}`)).stdout).toContain(
        'online, as a legacy site',
      );
      const { webRoot, isLegacy } = await platform.show(site);
      expect([webRoot, isLegacy]).toEqual([
        site.webRoot.replace('/cust/0', '/kunder').replace('/site/public', '/public'),
        true,
      ]);
      expect([await platform.shell(site, `ls ${webRoot}`), await textAt(site.internalUrl)]).toEqual(
        ['index.php\n', '1'],
      );
    });

    it('that is dedicated has its menu item, for its one customer', async () => {
      const [person, { id: serverId }] = [
        await createUser(platform),
        await call(api.servers.create, { hostname: 'own.example.com', dedicated: true }),
      ];
      const sites = [
        (await createBolt(platform.admin, { serverId, customerId: person.user.account_id })).site,
        await platform.createSite({ person }),
      ];
      const shown = [];
      for (const { boltId, id } of sites) {
        const page = await newPage.as(person, platform.url + webPaths.site(boltId, id));
        await page.getByRole('heading', { name: 'Configuration' }).waitFor();
        shown.push(
          await page
            .getByRole('link', { name: /^(Server|Add-ons|Admin settings)$/ })
            .allInnerTexts(),
        );
      }
      expect(shown).toEqual([['Server'], []]);
    });
  });
}
