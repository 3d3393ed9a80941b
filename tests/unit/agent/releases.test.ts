import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { run } from '../../support/commands.ts';
import { folderWith, removeFolder, ROOT, scratchFolder } from '../../support/folders.ts';

const PHP = ['-n', '-d', 'extension=ffi', join(ROOT, 'src/agent/deploy/releases.php')];
const sharing = (...shared) => ({ atomic: true, shared });

/** The steps of releases.php on a plain folder, in the order of a deploy. */
function newSite() {
  const root = scratchFolder();
  onTestFinished(() => removeFolder(root));
  const folder = join(root, 'deploy');
  const shell = (script) =>
    execFileSync('sh', ['-ec', `mkdir -p site/public; cd site/public; ${script}`], {
      cwd: root,
      encoding: 'utf8',
    });
  const plans = [];
  async function step(name, releaseId) {
    const plan = plans[releaseId - 1];
    const target = join(root, 'site', plan.localpath);
    const input = JSON.stringify({ ...plan, step: name, releaseId, folder, target, keep: 5 });
    const { code, stdout, stderr } = await run('php', PHP, { input });
    expect([0, 3], stderr + stdout).toContain(code);
    return stdout;
  }
  async function goLive(id) {
    const log = await step('place', id);
    if (plans[id - 1].atomic) await step('set aside', id);
    await step('publish', id);
    return log;
  }
  async function deploy(files, plan = {}, script = '') {
    const id = plans.push({ localpath: 'public', atomic: false, shared: [], ...plan });
    await step('prepare', id);
    const cwd = join(folder, 'releases', `${id}`);
    renameSync(folderWith(root, files), cwd);
    execFileSync('sh', ['-ec', script], { cwd });
    return goLive(id);
  }
  const live = () => {
    const names = shell('find -L . -type f -printf "%P\\n"').split('\n').filter(Boolean);
    const text = (name) => readFileSync(join(root, 'site/public', name), 'utf8').trim();
    return Object.fromEntries(names.map((name) => [name, text(name)]));
  };
  return { folder, shell, deploy, rollBackTo: goLive, live };
}

it.each([
  ['public', ''],
  ['.', 'public/'],
])('keeps the settings files that a release in %s lacks', async (localpath, at) => {
  const { shell, deploy, live } = newSite();
  shell('echo login > wp-config.php; echo mine > .env; mkdir media; echo photo > media/a');
  await deploy({ [`${at}.env`]: 'tracked' }, { ...sharing(), localpath });
  expect(live()).toEqual({ 'wp-config.php': 'login', '.env': 'tracked' });
  const plan = { ...sharing(`${at}media`, `${at}none.php`), localpath };
  expect(await deploy({ [`${at}.env`]: 'tracked' }, plan)).toMatch(
    /taken from .*replaced-[^]*none.php is shared, but does not exist/,
  );
  expect(live()).toEqual({ 'wp-config.php': 'login', '.env': 'tracked', 'media/a': 'photo' });
});

it('widens a shared path, rolls back past that, and narrows it, and loses no file', async () => {
  const { shell, deploy, rollBackTo, live } = newSite();
  await deploy({ 'content/theme': 'css' }, sharing('content/uploads'));
  shell('echo photo > content/uploads/a; mkdir content/plugins; echo code > content/plugins/b');
  const all = live();
  expect(await deploy({ 'content/theme': 'new' }, sharing('content'))).not.toContain('no longer');
  expect(live()).toEqual(all);
  await rollBackTo(1);
  expect(live()).toEqual(all);
  await rollBackTo(2);
  expect(await deploy({}, sharing('content/uploads'))).toContain('content is no longer shared');
  expect(live()).toEqual({ 'content/uploads/a': 'photo' });
});

it('shares again from both the live and the earlier files, for each deploy path apart', async () => {
  const { folder, shell, deploy, live } = newSite();
  await deploy({ 'data/seed': 'tracked' }, sharing('data'));
  shell('echo old > data/a; echo old > data/b; echo edited > data/seed');
  expect(await deploy({ 'data/seed': 'tracked' }, sharing())).toContain('data is no longer shared');
  shell('echo new > data/b; echo new > data/c');
  await deploy({}, sharing('data'));
  expect(live()).toEqual({
    'data/a': 'old',
    'data/b': 'new',
    'data/c': 'new',
    'data/seed': 'edited',
  });
  expect(readFileSync(join(folder, 'displaced-3/data/b'), 'utf8')).toBe('old\n');
  await deploy({}, { ...sharing('data'), localpath: 'other' });
  expect(shell('cd ..; ls other/data/')).toBe('');
});

it('rolls back from atomic to in place with the files of that time, and what is shared', async () => {
  const { shell, deploy, rollBackTo, live } = newSite();
  await deploy({ index: '1', 'data/a': '1' });
  await deploy({ index: '2', later: '2' });
  shell('echo mine > .htaccess; echo login > wp-config.php');
  await deploy({ index: '3', 'bad/file': '3', '.htaccess': '3' }, sharing('data'));
  shell('echo upload > data/b');
  await rollBackTo(1);
  expect(live()).toEqual({
    index: '1',
    'data/a': '1',
    '.htaccess': 'mine',
    'wp-config.php': 'login',
    'data/b': 'upload',
  });
});

it("in place replaces a link that it deployed, and follows the site's own", async () => {
  const { shell, deploy, live } = newSite();
  await deploy({ 'real/a': '1', 'own/a': '1' }, {}, 'ln -s real link');
  shell('mv own ../moved; ln -s ../moved own');
  await deploy({ 'real/a': '1', 'link/a': '2', 'own/a': '2' });
  expect([live(), shell('cat ../moved/a')]).toEqual([
    { 'real/a': '1', 'link/a': '2', 'own/a': '2' },
    '2',
  ]);
});

it('warns of Git LFS pointers', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`;
  expect(await newSite().deploy({ 'logo.png': pointer })).toMatch(/Git LFS.*logo.png/);
});
