import { gitApi, type Repository } from '../api/git.ts';
import type { Site } from '../api/sites.ts';
import { DEFAULT_BRANCH, DEFAULT_PLAN, SITE_FOLDER, type DeployPlan } from '../rules/git.ts';
import { action, type Fact, type Field, type Values } from './action.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export const REMOTE_FIELDS: readonly Field<'repodef' | 'branch'>[] = [
  {
    name: 'repodef',
    flag: 'url',
    label: 'SSH URL',
    hint: 'Such as git@github.com:acme/site.git, or a public https:// URL',
    kind: 'text',
  },
  { name: 'branch', label: 'Branch', kind: 'text', initial: DEFAULT_BRANCH },
];

export const PATH_FIELD: Field<'localpath'> = {
  name: 'localpath',
  flag: 'path',
  label: 'Deploy path',
  hint: 'public is the web root; . is the folder above it',
  prefix: SITE_FOLDER,
  kind: 'text',
  initial: DEFAULT_PLAN.localpath,
};

export const PLAN_FIELDS: readonly Field<keyof DeployPlan>[] = [
  PATH_FIELD,
  {
    name: 'build',
    label: 'Build command',
    hint: 'Such as composer install --no-dev',
    kind: 'text',
    initial: '',
  },
  { name: 'atomic', label: 'Use atomic releases', kind: 'switch' },
  {
    name: 'shared',
    label: 'Shared paths',
    hint: 'What atomic releases keep, with commas between',
    kind: 'text',
    initial: DEFAULT_PLAN.shared.join(', '),
  },
];

const FIELDS = [
  ...REMOTE_FIELDS,
  ...PLAN_FIELDS,
  { name: 'autopull', label: 'Deploy on push', kind: 'switch', initial: true } as const,
];

export function presentGit({ git }: Site): Values {
  return { ...git, shared: git?.shared.join(', ') };
}

export const withRepository = {
  subject: siteSubject,
  fields: [],
  example: {},
  offered: (site: Site) => site.git !== null,
  blocked: whyDeleted,
};

export function keyFacts({ publickey, deployKeysUrl }: Repository): Fact[] {
  return [
    { label: 'Deploy key', value: publickey ?? '' },
    { label: 'Add it at', value: deployKeysUrl ?? '' },
  ].filter(({ value }) => value);
}

export function hookFacts({ deploymentUrl = '', webhookSecret = '' }: Repository): Fact[] {
  return [
    { label: 'Deployment URL', value: deploymentUrl },
    { label: 'Webhook secret', value: webhookSecret },
  ];
}

/** The wizard's first step, for a command line. */
export const connectGit = action({
  id: 'git.connect',
  label: 'Connect repository',
  operation: gitApi.connect,
  subject: siteSubject,
  fields: FIELDS,
  command: { name: 'git connect', arguments: ['repodef'] },
  example: { repodef: 'git@github.com:acme/site.git' },
  blocked: whyDeleted,
  success: ({ publickey }, site) =>
    `The repository is connected to ${site.title}.${publickey ? ' Add the deploy key to it, and then run `panel git test`.' : ''}`,
  facts: (_client, git) => [...keyFacts(git), ...hookFacts(git)],
});

export const editGit = action({
  ...withRepository,
  id: 'git.edit',
  label: 'Update repository',
  operation: gitApi.update,
  edits: true,
  present: presentGit,
  fields: FIELDS,
  command: { name: 'git update' },
  example: { branch: 'release' },
  success: ({ branch }, site) =>
    `${site.title} follows ${branch}. The settings apply from the next deploy.`,
});

export const testGit = action({
  ...withRepository,
  id: 'git.test',
  label: 'Test connection',
  operation: gitApi.test,
  command: { name: 'git test' },
  follow: (_client, result) =>
    result.success
      ? Promise.resolve(result)
      : Promise.reject(new Error(connectionFailure(result.message))),
  success: ({ message }) => message,
});

export function connectionFailure(reason: string): string {
  return `The connection check failed. ${reason}`;
}

export const replaceDeployKey = action({
  ...withRepository,
  id: 'git.replaceKey',
  label: 'Replace deploy key',
  operation: gitApi.generateKey,
  fixed: { replace: true },
  command: { name: 'git replace-key' },
  offered: (site) => Boolean(site.git?.publickey),
  confirm: () => ({
    question: 'Deploys fail until the new key has been added to the repository. Replace it?',
  }),
  success: (_key, site) => `${site.title} has a new deploy key.`,
  facts: (_client, { publickey }) => [{ label: 'Deploy key', value: publickey }],
});

export const refreshDeploymentUrl = action({
  ...withRepository,
  id: 'git.refreshUrl',
  label: 'Replace deployment URL',
  operation: gitApi.update,
  fixed: { refreshDeploymentUrl: true },
  command: { name: 'git replace-url' },
  confirm: () => ({
    question: 'The old URL and its webhook secret stop working at once. Replace them?',
  }),
  success: (_git, site) => `${site.title} has a new deployment URL.`,
  facts: (_client, git) => hookFacts(git),
});

export const forgetHostKey = action({
  ...withRepository,
  id: 'git.forgetHostKey',
  label: 'Forget host key',
  operation: gitApi.update,
  fixed: { forgetHostKey: true },
  command: { name: 'git forget-host-key' },
  offered: (site) => Boolean(site.git?.hostKeys.length),
  confirm: () => ({
    question:
      'Whoever answers next as the git host is then trusted. Do this only if the host has changed its key. Forget it?',
  }),
  success: () => 'The next contact pins the host key anew.',
});

export const disconnectGit = action({
  ...withRepository,
  id: 'git.disconnect',
  label: 'Delete repository',
  operation: gitApi.disconnect,
  command: { name: 'git disconnect' },
  confirm: ({ title }) => ({
    question: `${title} keeps its files, and its deployment URL stops working. Disconnect the repository?`,
  }),
  success: (_nothing, { title }) => `${title} has no repository now.`,
});
