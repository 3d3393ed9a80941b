import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { folderWith } from '../support/folders.ts';
import { gitHostOf } from '../support/git-host.ts';
import { textAt } from '../support/visit.ts';
import { becomes, within } from './scenes.ts';

/** A site whose repository has two commits, of which `deployed` have been deployed. */
async function gitScene(platform, deployed = 0) {
  const scene = await within(platform, 'R', webPaths.git);
  const repository = await (await gitHostOf(platform)).connect(scene.site, { 'index.html': 'one' });
  await repository.commit({ 'index.html': 'two' });
  const deployments = [];
  for (const ref of [repository.first, undefined].slice(0, deployed)) {
    deployments.push(await scene.call(api.deployments.fromGit, { ref }));
    await watchJob(scene.person.client, deployments.at(-1).jobId);
  }
  const shown = async () => ({
    ...(await scene.shown()),
    page: await textAt(scene.site.internalUrl),
  });
  return { ...scene, shown, repository, deployments, ownPage: true };
}

async function replaces(platform, member) {
  const scene = await gitScene(platform);
  return becomes(scene, {
    git: { [member]: expect.not.stringContaining(scene.repository.git[member]) },
  });
}

export const GIT_CASES = {
  'git.edit': async (platform) => becomes(await gitScene(platform), { git: { branch: 'release' } }),
  'git.test': async (platform) => becomes(await gitScene(platform), { git: { isVerified: true } }),
  'git.replaceKey': (platform) => replaces(platform, 'publickey'),
  'git.refreshUrl': (platform) => replaces(platform, 'deploymentUrl'),
  async 'git.forgetHostKey'(platform) {
    const scene = await gitScene(platform);
    await scene.call(api.git.test);
    return becomes(scene, { git: { hostKeys: [] } });
  },
  'git.disconnect': async (platform) => becomes(await gitScene(platform), { git: null }),
  'deploy.now': async (platform) => becomes(await gitScene(platform), { page: 'two' }),
  async 'deploy.ref'(platform) {
    const scene = await gitScene(platform);
    return becomes({ ...scene, values: { ref: scene.repository.first } }, { page: 'one' });
  },
  async 'deploy.upload'(platform) {
    const folder = folderWith(platform.folder, { 'index.html': 'sent' });
    execFileSync('tar', ['-czf', `${folder}.tgz`, '-C', folder, '.']);
    const scene = await within(platform, 'R', webPaths.git);
    return {
      ...scene,
      ownPage: true,
      values: { file: `${folder}.tgz` },
      check: async () => expect(await textAt(scene.site.internalUrl)).toBe('sent'),
    };
  },
  'deploy.rollBack': async (platform) => becomes(await gitScene(platform, 2), { page: 'one' }),
  async 'deploy.rollBackTo'(platform) {
    const scene = await gitScene(platform, 2);
    const row = await scene.call(api.deployments.show, { deploymentId: scene.deployments[0].id });
    return becomes({ ...scene, row, key: ['R', 'h'], ownPage: false }, { page: 'one' });
  },
};
