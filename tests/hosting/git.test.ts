import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import { runSql } from '../parity/scenes.ts';
import { connectedOn, hook, page, pushTo } from '../support/deploys.ts';
import { gitHostOf } from '../support/git-host.ts';
import { unique } from '../support/people.ts';
import { freePort } from '../support/ports.ts';
import { randomPublicKey } from '../support/ssh.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
const connected = (files, settings) => connectedOn(platform, files, settings);
let host;
beforeAll(async () => void (host = await gitHostOf(platform)));

it('connects, deploys, follows a push and rolls back, all from the command line', async () => {
  const site = await platform.createSite({ files: { 'uploads/photo.txt': 'untracked' } });
  await platform.json(`cache mode all --site ${site.id}`);
  const git = (words) => platform.panel(`git ${words} --site ${site.id}`);
  const repository = await host.repository({
    ...page('one'),
    'old/gone.txt': 'old',
    '.env': 'SECRET=1',
  });

  expect((await git('show')).code).toBe(3);
  const { json: made } = await git(`connect ${repository.url} --json`);
  expect((await git('key')).stdout).toBe(`${made.publickey}\n`);
  expect(await git('test')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('refused the deploy key'),
  });
  await host.trust(made.publickey);
  expect((await git('test')).code).toBe(0);

  const deployed = await git('deploy --json');
  expect(deployed.json).toMatchObject({
    commit: repository.first,
    message: 'The first commit',
    isLive: true,
    status: 'completed',
  });
  expect(deployed.stderr).toMatch(/Fetched \w{7}: The first commit\n. Fetch the code\n[^]*Go live/);
  await visit(site.internalUrl);
  expect(await visit(site.internalUrl)).toMatchObject({ text: 'one', cache: 'HIT' });
  for (const path of ['.env', '.git/config'])
    expect((await visit(`${site.internalUrl}/${path}`)).status).toBe(404);

  const second = await repository.commit({ ...page('two'), old: null }, 'Say two');
  expect(
    (await hook(made.deploymentUrl, { 'x-github-event': 'push' }, pushTo('main', second))).status,
  ).toBe(200);
  await expect
    .poll(async () => (await platform.show(site)).git)
    .toMatchObject({ commit: second, last_message: 'Say two', last_status: 'completed' });
  expect(await textAt(site.internalUrl)).toBe('two');
  expect(await platform.shell(site, 'ls -A . uploads')).toBe(
    '.:\n.env\nindex.php\nuploads\n\nuploads:\nphoto.txt\n',
  );

  expect((await git('rollback')).code).toBe(0);
  expect([
    await textAt(site.internalUrl),
    await textAt(`${site.internalUrl}/old/gone.txt`),
  ]).toEqual(['one', 'old']);
  expect(await git('rollback')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no earlier deployment'),
  });
  const { json: history } = await git('history --json');
  expect(history.map(({ source, isLive }) => [source, isLive])).toEqual([
    ['rollback', true],
    ['push', false],
    ['git', false],
  ]);
  expect((await git(`history ${history[1].id}`)).stdout).toContain('Say two');
  expect((await platform.panel(`logs --site ${site.id} --type deploy`)).stdout).toContain(
    'Say two',
  );
});

it('deploys the tip of the very branch, or the commit or tag that is named', async () => {
  const { site, repository, git, live } = await connected(page('first'));
  await repository.run('git tag v1; git checkout -qb feature/main');
  const feature = await repository.commit(page('feature'));
  await repository.run('git checkout -q main');
  await repository.commit(page('main'));
  for (const [words, text] of [
    ['', 'main'],
    [` --ref ${repository.first.slice(0, 8)}`, 'first'],
    [` --ref ${feature}`, 'feature'],
    [' --ref v1', 'first'],
  ]) {
    expect([(await git(`deploy${words}`)).code, await live()]).toEqual([0, text]);
  }
  expect((await git('deploy --ref=')).code).toBe(2);
  await git('update --branch feature/main');
  await platform.shell(site, 'echo damaged > ~/../deploy/repository/.git/index');
  await git('deploy');
  expect(await live()).toBe('feature');
  await repository.run('git checkout -q feature/main; git branch -qD main');
  await git('update --branch main');
  for (const words of ['test', 'deploy'])
    expect(await git(words)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('has no branch main.'),
    });
  expect((await git(`deploy --ref ${'1'.repeat(40)}`)).stderr).toContain(
    `has no commit ${'1'.repeat(40)}`,
  );
  expect((await git('deploy --ref v9')).stderr).toContain('has no commit, tag or branch v9');
});

it('says when the host cannot be reached, lacks the repository, or has another key than on first contact', async () => {
  const { site, repository, git } = await connected(page('one'));
  await git('test');
  expect((await platform.show(site)).git.hostKeys).toEqual([
    `[127.0.0.1]:${site.sshPort} ${site.sshHostFingerprint}`,
  ]);
  runSql(
    platform,
    'update repositories set host_keys = ? where site_id = ?',
    JSON.stringify([`[127.0.0.1]:${site.sshPort} ${randomPublicKey()}`]),
    site.id,
  );
  for (const words of ['test', 'deploy'])
    expect((await git(words)).stderr).toContain('not the one that was pinned');
  await git('forget-host-key --yes');
  expect((await git('test')).code).toBe(0);
  const closed = await freePort();
  for (const [url, reason] of [
    [`${repository.url}x`, 'does not exist'],
    [`ssh://git@127.0.0.1:${closed}/a.git`, 'cannot be reached'],
    [`https://127.0.0.1:${closed}/a.git`, 'cannot be reached'],
  ]) {
    await git(`update --url ${url}`);
    expect((await git('test')).stderr).toContain(reason);
  }
});

it('deploys a submodule, and keeps the old files if one cannot be read or is a local path', async () => {
  const { repository, git, live } = await connected(page('one'));
  const theme = await host.repository({ 'style.css': 'red' }, 'theme.git');
  await repository.run(
    'git submodule -q add ~/theme.git theme; git config -f .gitmodules submodule.theme.url ../theme.git',
  );
  await repository.commit({});
  await git('deploy');
  expect(await live('theme/style.css')).toBe('red');
  for (const url of ['../missing.git', '/usr/share']) {
    const name = unique('plugin');
    await repository.run(
      `git reset -q --hard $(git rev-list --reverse HEAD | sed -n 2p); mkdir ${name}; git update-index --add --cacheinfo 160000,${theme.first},${name}; printf '[submodule "${name}"]\\npath=${name}\\nurl=${url}\\n' >> .gitmodules`,
    );
    await repository.commit(page('two'));
    expect(await git('deploy')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`The submodule ${name} cannot be read.`),
    });
    expect(await live()).toBe('one');
  }
});

it("builds with the site's variables, Composer and the operator's tools, and logs no secret", async () => {
  writeFileSync(join(platform.data, 'tools/greet'), '#!/bin/sh\necho "token $TOKEN"\n', {
    mode: 0o755,
  });
  const { site, git, live } = await connected(
    { 'composer.json': '{}' },
    { build: 'greet | tee built.txt; composer dump-autoload' },
  );
  await platform.panel(`env set TOKEN --value-stdin --site ${site.id}`, {
    input: 'hunter2hunter2',
  });
  const { code, stderr } = await git('deploy');
  expect([code, await live('built.txt')]).toEqual([0, 'token hunter2hunter2\n']);
  expect(stderr).toMatch(/token \*\*\*\n[^]*Generated autoload files/);
});

it('rolls back from a build that failed in place, and to a commit whose release has gone', async () => {
  const { site, repository, git, live } = await connected(page('one'), {
    build: 'test ! -e broken',
  });
  await git('deploy');
  await repository.commit({ ...page('two'), broken: '' });
  expect(await git('deploy')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('exited with code 1. The new files are in place'),
  });
  expect(await live()).toBe('two');
  await platform.shell(site, 'rm -r ~/../deploy/releases/*');
  expect([(await git('rollback')).code, await live()]).toEqual([0, 'one']);
});

describe('atomic releases', () => {
  const version = (name) => ({
    'index.php': `<?php usleep(20000); echo '${name}', require __DIR__ . '/${name}.php';`,
    [`${name}.php`]: `<?php return '${name}';`,
    'wp-content/theme.css': 'css',
  });

  it('fail no request under load, from the first switch to a rollback, and share the uploads', async () => {
    const { site, repository, git, live } = await connected(version('a'));
    await git('deploy');
    await platform.shell(
      site,
      'mkdir wp-content/uploads; printf photo > wp-content/uploads/photo.txt; printf mine > untracked.txt',
    );
    await git('update --atomic');
    const answers = new Set();
    let loading = true;
    const load = ['', '', '', 'wp-content/uploads/photo.txt'].map(async (path) => {
      for (let n = 0; loading; n++) {
        const { status, text } = await visit(`${site.internalUrl}/${path}?${n}`);
        answers.add(`${status} ${text}`);
        await sleep(5);
      }
    });
    for (const [old, name] of ['ab', 'bc']) {
      await repository.commit({ ...version(name), [`${old}.php`]: null });
      expect([(await git('deploy')).code, await live()]).toEqual([0, name + name]);
    }
    expect([(await git('rollback')).code, await live()]).toEqual([0, 'bb']);
    loading = false;
    await Promise.all(load);
    expect([...answers].sort()).toEqual(['200 aa', '200 bb', '200 cc', '200 photo']);
    expect(await platform.shell(site, 'cat ~/../deploy/replaced-*/untracked.txt')).toBe('mine');

    await git('update --no-atomic');
    await git('deploy');
    expect([await live(), await live('wp-content/uploads/photo.txt')]).toEqual(['cc', 'photo']);
    await platform.shell(site, 'test ! -L ~/site/public');
  });

  it('leave the live site untouched by a build that fails or is canceled', async () => {
    const { site, repository, git, live, history, settled } = await connected(page('one'), {
      atomic: true,
      build: '. ./build.sh',
    });
    await repository.commit({ 'build.sh': 'true' });
    await git('deploy');
    await repository.commit({ ...page('two'), 'build.sh': 'echo no good >&2; exit 7' });
    expect(await git('deploy')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/no good[^]*code 7. The live site is untouched/),
    });
    await repository.commit({ 'build.sh': 'echo waiting; sleep 600' });
    const { json: job } = await git('deploy --no-wait --json');
    await expect
      .poll(async () => JSON.stringify(await platform.json(`jobs show ${job.id}`)))
      .toContain('"waiting"');
    await platform.json(`jobs cancel ${job.id} --yes`);
    await settled();
    expect((await history()).map(({ status, isLive }) => [status, isLive])).toEqual([
      ['canceled', false],
      ['failed', false],
      ['completed', true],
    ]);
    expect([await live(), await platform.shell(site, 'ls ~/../deploy/releases | wc -l')]).toEqual([
      'one',
      '1\n',
    ]);
  });
});
