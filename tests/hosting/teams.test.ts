import { once } from 'node:events';
import { request } from 'node:http';
import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { joinBolt } from '../support/accounts.ts';
import { PANEL, start } from '../support/commands.ts';
import { createUser } from '../support/people.ts';
import { recorded } from '../support/processes.ts';
import { makeKey, sshClient } from '../support/ssh.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();

it('a deleted Bolt stops serving, cached pages too; restored, its WordPress is back whole', async () => {
  const site = await platform.createSite({
    wordpress: true,
    files: { 'wp-content/uploads/a.txt': 'kept' },
  });
  const key = makeKey(platform.folder);
  await platform.json(`ssh-keys add ${key.path}.pub --site ${site.id}`);
  await platform.json(`cache mode all --site ${site.id}`);
  const post = `${site.internalUrl}/hello-world/`;
  const state = async () => ({
    post: (await visit(post)).status,
    upload: await textAt(`${site.internalUrl}/wp-content/uploads/a.txt`),
    ssh: await sshClient(site, key).getsIn(),
    php: Object.keys(recorded(platform.data)).some((name) => name.startsWith(`php-${site.id}-`)),
  });
  const whole = { post: 200, upload: 'kept', ssh: true, php: true };
  expect(await state()).toEqual(whole);

  await platform.json(`bolts delete ${site.boltName} --confirm ${site.boltName}`);
  expect(await state()).toEqual({
    post: 503,
    upload: expect.stringContaining('taken offline'),
    ssh: false,
    php: false,
  });
  expect([await platform.json('sites list'), await platform.json('bolts archive')]).toMatchObject([
    [],
    [{ id: site.boltId }],
  ]);

  await platform.json(`bolts restore ${site.boltName}`);
  expect(await state()).toEqual(whole);
  expect(await textAt(post)).toContain('Welcome to WordPress');
});

it("removing a user ends their shell, their command, their upload, their token and each way in that they made, and not the owner's", async () => {
  const owner = await createUser(platform);
  const site = await platform.createSite({ person: owner });
  const person = await joinBolt(platform, owner, site.boltId);
  const call = (op, input) => person.client.call(op, { siteId: site.id, ...input });
  const [personal, planted, owners] = [1, 2, 3].map(() => makeKey(platform.folder));
  await call(api.ssh.grant, {
    sshkey_id: (await call(api.ssh.addKey, { sshkey: personal.publicKey, siteId: undefined })).id,
  });
  await call(api.ssh.addKey, { sshkey: planted.publicKey });
  await owner.client.call(api.ssh.addKey, { siteId: site.id, sshkey: owners.publicKey });
  const ways = [personal, planted, await call(api.ssh.resetPassword), owners].map((way) =>
    sshClient(site, way),
  );
  const { token } = await call(api.tokens.create, { name: 'ci' });
  const env = { ...platform.env, PANEL_URL: platform.url, PANEL_TOKEN: token };
  const running = [
    ways[0].begin('ssh', 'echo in; sleep 300'),
    start(
      process.execPath,
      [PANEL, 'exec', '--site', `${site.id}`, '--', 'sh', '-c', 'echo in; sleep 300'],
      { env },
    ),
  ];
  const upload = request(`${platform.url}/v1/environments/${site.id}/deployments`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
  });
  const brokenOff = once(upload, 'error');
  upload.write('the first bytes');
  await expect.poll(() => running.map(({ output }) => output.stdout)).toEqual(['in\n', 'in\n']);

  await owner.client.call(api.members.remove, { boltId: site.boltId, userId: person.member.id });
  await Promise.all([brokenOff, ...running.map(({ done }) => done)]);
  expect(await Promise.all(ways.map((way) => way.getsIn()))).toEqual([false, false, false, true]);
  for (const secret of [token, site.apikey])
    expect((await platform.panelAs({ token: secret }, `sites show ${site.id}`)).code).toBe(4);
});
