import { createHmac } from 'node:crypto';
import { expect, it } from 'vitest';
import { connectedOn, hook, page, pushTo } from '../support/deploys.ts';
import { usePlatform } from '../support/use-platform.ts';

const platform = usePlatform();
const connected = (files, settings) => connectedOn(platform, files, settings);

const hmac = (secret, body) => createHmac('sha256', secret).update(body).digest('hex');
const change = (name, type = 'branch') => ({
  new: { type, name, target: { hash: 'a'.repeat(40) } },
});
const HOSTS = {
  GitHub: (branch, secret, body = `payload=${encodeURIComponent(pushTo(branch))}`) => [
    {
      'x-github-event': 'push',
      'x-hub-signature': 'sha1=0',
      'x-hub-signature-256': `sha256=${hmac(secret, body)}`,
    },
    body,
  ],
  GitLab: (branch, secret) => [
    { 'x-gitlab-event': 'Push Hook', 'x-gitlab-token': secret },
    pushTo(branch),
  ],
  Bitbucket: (
    branch,
    secret,
    body = JSON.stringify({
      push: { changes: [{ new: null }, change('main', 'tag'), change(branch)] },
    }),
  ) => [{ 'x-event-key': 'repo:push', 'x-hub-signature': `sha256=${hmac(secret, body)}` }, body],
  Gitea: (branch, secret, body = pushTo(branch)) => [
    {
      'x-gitea-event': 'push',
      'x-github-event': 'push',
      'x-gitea-signature': hmac(secret, body),
    },
    body,
  ],
};

it.each(Object.entries(HOSTS))(
  'deploys only its branch, rightly signed, for %s',
  async (_name, delivery) => {
    const {
      repository: {
        git: { deploymentUrl: url, webhookSecret },
      },
      live,
      history,
    } = await connected(page('one'));
    expect((await hook(url, ...delivery('main', 'another secret'))).status).toBe(403);
    expect(await hook(url, ...delivery('feature/main', webhookSecret))).toMatchObject({
      status: 200,
      deploymentId: null,
    });
    expect((await hook(url)).status).toBe(403);
    expect(await history()).toEqual([]);
    await hook(url, ...delivery('main', webhookSecret));
    await expect.poll(live).toBe('one');
  },
);

it('passes over pings, deletions and all pushes while autopull is off, and dies when it is replaced', async () => {
  const {
    repository: {
      git: { deploymentUrl: url },
    },
    git,
    history,
  } = await connected(page('one'));
  await hook(url, { 'x-github-event': 'ping' }, JSON.stringify({ zen: 'x'.repeat(2 ** 21) }));
  await hook(
    url,
    { 'x-gitea-event': 'push', 'x-gitea-signature': '', 'x-hub-signature-256': 'sha256=' },
    pushTo('main', '0'.repeat(40)),
  );
  await git('update --no-autopull');
  expect((await hook(url)).message).toBe('Deploying on push is turned off.');
  expect(await history()).toEqual([]);
  await git('replace-url --yes');
  expect((await hook(url)).status).toBe(404);
});

it('folds a burst into one deploy of the last push', async () => {
  const { site, repository, live, history, settled } = await connected(page('0'), {
    build: 'until [ -e ~/go ]; do sleep 0.05; done',
  });
  const push = () => hook(repository.git.deploymentUrl);
  await push();
  await expect.poll(live).toBe('0');
  for (const number of [1, 2, 3])
    await repository.commit(page(number)).then(() => Promise.all([push(), push()]));
  await platform.shell(site, 'touch ~/go');
  await settled();
  expect([(await history()).length, await live()]).toEqual([2, '3']);
});
