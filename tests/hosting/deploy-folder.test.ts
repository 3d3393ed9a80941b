import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { folderWith } from '../support/folders.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const platform = usePlatform({ PANEL_UPLOAD_MEGABYTES: '2' });
const folder = (files) => folderWith(platform.folder, files);
const deploy = (site, path, ...more) =>
  platform.panel(['deploy', path, '--site', `${site.id}`, ...more]);

it('ships a folder with a token that is limited to the site, and to no other', async () => {
  const [site, other] = [await platform.createSite(), await platform.createSite()];
  const token = await platform.admin.client.call(api.tokens.create, {
    name: 'ci',
    siteId: site.id,
  });
  const built = folder({
    'index.php': '<?php echo "built";',
    'my fïle.txt': 'text',
    'bin/run': '',
    '.git/config': '',
  });
  chmodSync(join(built, 'bin/run'), 0o700);
  symlinkSync('my fïle.txt', join(built, 'link.txt'));
  symlinkSync(built, `${built}-link`);
  expect((await platform.panelAs(token, `deploy ${built}-link --site ${site.id}`)).code).toBe(0);
  expect([await textAt(site.internalUrl), await textAt(`${site.internalUrl}/link.txt`)]).toEqual([
    'built',
    'text',
  ]);
  await platform.shell(site, 'test -x bin/run; test ! -e .git');
  expect((await platform.panelAs(token, `deploy ${built} --site ${other.id}`)).code).toBe(3);
  expect(readdirSync(join(platform.data, 'agent/uploads'))).toEqual([]);
});

it('counts an atomic release as live when a failure comes after the switch', async () => {
  const site = await platform.createSite();
  const built = folder({ 'index.php': '<?php echo "switched";' });
  // The state is saved after the switch, and now cannot be.
  const { code, stderr } = await deploy(
    site,
    built,
    '--atomic',
    '--build',
    'mkdir ../../state.new',
  );
  expect([code, await textAt(site.internalUrl)], stderr).toEqual([0, 'switched']);
  const { rows } = await platform.admin.client.call(api.deployments.list, { siteId: site.id });
  expect(rows).toMatchObject([{ status: 'completed', isLive: true }]);
});

it("runs new code even when a file's size and time stay the same", async () => {
  const site = await platform.createSite();
  for (const text of ['one', 'two']) {
    const built = folder({ 'index.php': `<?php echo '${text}';` });
    utimesSync(join(built, 'index.php'), 1000, 1000);
    await deploy(site, built, '--build', 'touch -d @1000 index.php');
    expect(await textAt(site.internalUrl)).toBe(text);
  }
});

it('deploys a whole application above the web root, and keeps five releases', async () => {
  const site = await platform.createSite();
  await platform.shell(site, 'echo kept > ../.env');
  const ids = [];
  for (const number of [1, 2, 3, 4, 5, 6]) {
    const built = folder({
      'public/index.php': `<?php echo ${number}, file_get_contents(__DIR__ . '/../.env');`,
      'app.php': '',
    });
    ids.push(
      (await deploy(site, built, '--path', '.', '--atomic', '--shared', '.env, storage', '--json'))
        .json.id,
    );
  }
  expect(await textAt(site.internalUrl)).toBe('6kept\n');
  expect((await platform.panel(`git rollback ${ids[0]} --site ${site.id}`)).stderr).toContain(
    'no longer kept',
  );
  await platform.json(`git rollback ${ids[1]} --site ${site.id}`);
  expect(await textAt(site.internalUrl)).toBe('2kept\n');
});

it('lets a folder become a file and back, and keeps a folder that has gained files', async () => {
  const site = await platform.createSite();
  await deploy(site, folder({ 'a/b.txt': '', c: '', 'd/e.txt': '' }));
  await platform.writeFile(site, 'd/mine.txt', '');
  expect((await deploy(site, folder({ a: '', 'c/f.txt': '' }))).code).toBe(0);
  expect(await platform.shell(site, 'find . -type f | sort')).toBe(
    './a\n./c/f.txt\n./d/mine.txt\n',
  );
  expect((await deploy(site, folder({ d: '' }))).stderr).toContain('may mix old and new');
});

it('unwraps the one folder of a zip or tar, and not that of a folder', async () => {
  const site = await platform.createSite();
  const cwd = folder({ 'build/ï🙂.html': 'packed', 'build/.git/config': '' });
  execFileSync('tar', ['-czf', `${cwd}.tgz`, './build'], { cwd });
  // As Windows writes it.
  const zip = `$z = new ZipArchive; $z->open('${cwd}.zip', ZipArchive::CREATE); $z->addFromString('build/ï🙂.html', '');
    $z->setExternalAttributesIndex(0, ZipArchive::OPSYS_DOS, 0); $z->close();`;
  execFileSync('php', ['-r', zip]);
  for (const [path, file] of [
    [`${cwd}.tgz`, './ï🙂.html'],
    [cwd, './build/ï🙂.html'],
    [`${cwd}.zip`, './ï🙂.html'],
  ]) {
    expect([(await deploy(site, path)).code, await platform.shell(site, 'find . -type f')]).toEqual(
      [0, `${file}\n`],
    );
  }
});

it('refuses what is missing, empty, no archive or too large, and the site stays', async () => {
  const site = await platform.createSite();
  await deploy(site, folder({ 'index.html': 'live' }));
  const latin1 = folder({});
  writeFileSync(Buffer.from(`${latin1}/caf\xe9`, 'latin1'), '');
  const refusals = [
    ['', 2, 'empty'],
    [latin1, 2, 'is not UTF-8'],
    ['nowhere', 2, 'Cannot read nowhere'],
    [folder({}), 1, 'It holds no files'],
    [join(folder({ 'a.txt': 'plain text' }), 'a.txt'), 1, 'cannot be unpacked'],
    [folder({ large: randomBytes(2 ** 23) }), 2, 'larger than 2 MB'],
  ];
  for (const [path, code, reason] of refusals)
    expect(await deploy(site, path)).toMatchObject({
      code,
      stderr: expect.stringContaining(reason),
    });
  expect(await textAt(site.internalUrl)).toBe('live');
  await expect.poll(() => readdirSync(join(platform.data, 'agent/uploads'))).toEqual([]);
});
