import { deploymentsApi, type Deployment } from '../api/deployments.ts';
import type { Client } from '../client/client.ts';
import { listAll } from '../client/paging.ts';
import { formatDateTime } from '../rules/dates.ts';
import { shortCommit } from '../rules/git.ts';
import { action, type Subject } from './action.ts';
import { PLAN_FIELDS, presentGit, withRepository } from './git.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export const NEVER_LIVE = 'That deployment did not complete, so there is nothing to go back to.';

export function deploymentName({ commit, message, id }: Deployment): string {
  return commit ? shortCommit(commit) : (message ?? `Deployment ${id}`);
}

export const deploymentSubject: Subject<Deployment> = {
  noun: 'deployment',
  key: 'deploymentId',
  idOf: (deployment) => deployment.id,
  nameOf: deploymentName,
  describe: (deployment) =>
    `${deploymentName(deployment)} (${formatDateTime(deployment.createdAt)})`,
  parent: (deployment) => ({ siteId: deployment.environmentId }),
  async find(client, reference, within) {
    const all = await listAll(client, deploymentsApi.list, { siteId: Number(within.siteId) });
    const numbered = all.filter(({ id }) => `${id}` === reference);
    const ofCommit = all.filter(
      ({ commit, status }) =>
        status === 'completed' &&
        reference.length >= 7 &&
        commit?.startsWith(reference.toLowerCase()),
    );
    return [...numbered, ...ofCommit].slice(0, 1);
  },
};

const deploying = {
  fields: [],
  example: {},
  reload: (client: Client, { environmentId, id }: Deployment) =>
    client.call(deploymentsApi.show, { siteId: environmentId, deploymentId: id }),
  success: (deployment: Deployment) => `${deploymentName(deployment)} is live.`,
};

export const deployNow = action({
  ...withRepository,
  ...deploying,
  id: 'deploy.now',
  label: 'Deploy now',
  operation: deploymentsApi.fromGit,
  command: { name: 'git deploy' },
});

export const deployRef = action({
  ...deployNow,
  id: 'deploy.ref',
  label: 'Deploy a commit',
  fields: [
    {
      name: 'ref',
      label: 'Commit or tag',
      hint: "The branch's tip if empty",
      kind: 'text',
      optional: true,
    },
  ],
  example: { ref: 'v1.2.0' },
});

export const deployUpload = action({
  ...deploying,
  id: 'deploy.upload',
  label: 'Deploy files',
  operation: deploymentsApi.fromUpload,
  subject: siteSubject,
  edits: true,
  present: presentGit,
  fields: [
    {
      name: 'file',
      flag: 'folder',
      label: 'Files',
      hint: 'Built elsewhere: a zip or tar archive, or in a terminal a folder',
      kind: 'upload',
      takesFolder: true,
    },
    ...PLAN_FIELDS,
  ],
  command: { name: 'deploy', arguments: ['file'] },
  example: { file: 'dist' },
  blocked: whyDeleted,
});

export const rollBack = action({
  ...deploying,
  id: 'deploy.rollBack',
  label: 'Roll back',
  operation: deploymentsApi.rollBack,
  subject: siteSubject,
  command: { name: 'git rollback' },
  blocked: whyDeleted,
});

export const rollBackTo = action({
  ...deploying,
  id: 'deploy.rollBackTo',
  label: 'Roll back to this',
  operation: deploymentsApi.rollBack,
  subject: deploymentSubject,
  command: { name: 'git rollback', arguments: ['deploymentId'] },
  blocked: ({ status, isLive }) =>
    status !== 'completed' ? NEVER_LIVE : isLive ? 'It is live.' : undefined,
});
