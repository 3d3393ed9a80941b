import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createUser, signIn, unique } from '../support/people.ts';
import { usePlatformForCli } from '../support/use-platform.ts';

const platform = usePlatformForCli({}, '--no-agent');

/** The CLI on a computer that has never signed in. */
function newComputer() {
  const env = { PANEL_CONFIG_DIR: join(platform.folder, unique('config')) };
  const panel = (words, input) => platform.panel(words, { env, input });
  const login = ({ email, password }, ...more) =>
    panel(
      ['login', '--url', `${platform.url}/v1/`, '--email', email, '--password-stdin', ...more],
      password,
    );
  return { panel, login, config: join(env.PANEL_CONFIG_DIR, 'config.json') };
}

it('signs in, keeps the token private, and ends the session on logout', async () => {
  const [{ panel, login, config }, person] = [newComputer(), await createUser(platform)];
  expect((await panel('whoami')).code).toBe(4);
  expect((await login({ ...person, password: 'not the password' })).code).toBe(4);
  expect((await login({ ...person, password: `${person.password}\r\n` })).code).toBe(0);
  expect((await panel('whoami --json')).json).toMatchObject({
    email: person.email,
    role: 'customer',
    url: platform.url,
  });
  expect(statSync(config).mode & 0o077).toBe(0);

  await panel('logout');
  expect((await panel('whoami')).code).toBe(4);
});

it('reads a password that PowerShell saved', async () => {
  const person = await createUser(platform);
  const password = Buffer.from(`\uFEFF${person.password}\r\n`, 'utf16le');
  expect((await newComputer().login({ ...person, password })).code).toBe(0);
});

it('with no terminal names the flag that is missing', async () => {
  const { code, stderr } = await newComputer().panel(
    `login --url ${platform.url} --email a@example.com`,
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining('--password-stdin')]);
});

it('switches between contexts, one of them a token', async () => {
  const [{ panel, login }, person] = [newComputer(), await createUser(platform)];
  const { json: made } = await platform.panel('tokens create laptop --read-only --json');
  await panel(`login --url ${platform.url} --token-stdin --context robot`, `${made.token}\n`);
  await login(person, '--context', 'mine');
  const email = async (flags = '') => (await panel(`${flags}whoami --json`)).json.email;

  expect([await email(), await email('--context robot ')]).toEqual([
    person.email,
    platform.admin.email,
  ]);
  await panel('context use robot');
  expect((await panel('bolts create refused')).code).toBe(1);
  await panel('context delete mine');
  expect((await panel('context list --fields name,current')).stdout).toBe('robot\ttrue\n');
  expect((await panel('context use mine')).code).toBe(3);
});

it("resets a lost admin password from the machine, and ends that admin's sessions", async () => {
  const admin = await createUser(platform, 'admin');
  const { code, stdout } = await platform.panel(
    `staff users reset-password ${admin.email} --data ${platform.data}`,
  );
  expect(code).toBe(0);
  expect((await platform.panelAs(admin, 'whoami')).code).toBe(4);
  await expect(signIn(platform.url, admin)).rejects.toMatchObject({ status: 401 });
  await signIn(platform.url, { ...admin, password: stdout.trim() });
});
