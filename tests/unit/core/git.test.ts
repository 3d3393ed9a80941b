import fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import {
  branchName,
  deployKeysUrl,
  deployPath,
  gitUrl,
  sharedPaths,
} from '../../../src/core/rules/git.ts';

const refusal = (schema, input) => schema.safeParse(input).error?.issues[0].message;

it.each([
  ['git@github.com:acme/site.git', 'https://github.com/acme/site/settings/keys/new'],
  ['git clone git@bitbucket.org:acme/site', 'https://bitbucket.org/acme/site/admin/access-keys/'],
  ['git@gitlab.com:acme/site.git', 'https://gitlab.com/acme/site/-/settings/repository'],
  [
    'ssh://git@git.example.com:2222/team/site.git',
    'https://git.example.com/team/site/settings/keys',
  ],
  ['git@host:2222/team/site.git', 'https://host/2222/team/site/-/settings/repository'],
  [
    'git@git.example.com:acme/clients/web/site.git',
    'https://git.example.com/acme/clients/web/site/-/settings/repository',
  ],
  ['ssh://git@ssh.github.com:443/acme/site.git', 'https://github.com/acme/site/settings/keys/new'],
  [' HTTPS://github.com/acme/site ', null],
])('takes %s, whose keys are at %s', (typed, keys) => {
  expect(deployKeysUrl(gitUrl.parse(typed))).toBe(keys);
});

it.each([
  '/srv/site.git',
  '../site',
  'file:///srv/site.git',
  'ext::sh -c id',
  '--upload-pack=id',
  '-oProxyCommand=id@host:a',
  'git@-oProxyCommand=id:a',
  'git@host:-a',
  'ssh://git@host/-a',
  'git@host:a b',
  'git@host:$(id)',
  'http://host/a.git',
  'git://host/a',
  'ssh://git@host:99999/a',
  'host:a',
])('refuses the URL %s', (url) => {
  expect(refusal(gitUrl, url)).toContain('must be in a format user@server:path/repo.git');
});

it('names the cause for what is empty or holds a password', () => {
  expect([refusal(gitUrl, ' '), refusal(branchName, ''), refusal(deployPath, '')]).toEqual([
    'The SSH URL cannot be empty',
    'The branch name cannot be empty',
    'Deploy path cannot be empty',
  ]);
  expect(refusal(gitUrl, 'https://me:token@github.com/a/b')).toContain('no user or password');
});

it('agrees with git on which branch names there can be', () => {
  const names = fc.string({
    unit: fc.constantFrom(...'aab/.-+@{*:é', '.lock'),
    minLength: 1,
    maxLength: 5,
  });
  fc.assert(
    fc.property(names, (name) => {
      const isLegal =
        spawnSync('git', ['check-ref-format', `refs/heads/${name}`]).status === 0 &&
        !/^[-+]|^@$/.test(name);
      expect(branchName.safeParse(name).success).toBe(isLegal);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it.each([
  ['~/site/public/', 'public'],
  ['/public', 'public'],
  ['./public\\app', 'public/app'],
  ['/cust/0/a_1/b_2/site/public', 'public'],
  ['~/site', '.'],
  ['..', undefined],
  ['public/../../home', undefined],
  ['~/.ssh', undefined],
])('reads the deploy path %s as %s', (typed, path) => {
  expect(deployPath.safeParse(typed).data).toBe(path);
});

it('reads shared paths as people list them', () => {
  expect(sharedPaths.parse(' storage/ , .env,storage/logs,, /.env')).toEqual(['storage', '.env']);
  expect(['.', '../home'].map((path) => refusal(sharedPaths, path))).toEqual(
    Array(2).fill('A shared path must lie within the deploy path.'),
  );
});
