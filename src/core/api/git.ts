import * as z from 'zod';
import { branchName, buildCommand, deployPath, gitUrl, sharedPaths } from '../rules/git.ts';
import { flag, id } from './inputs.ts';
import { progress } from './jobs.ts';
import { operation } from './operation.ts';
import { document, nothing, one, plain } from './output.ts';

export const NOT_CONNECTED = 'No repository connected';

const forRunners = (what: string): z.ZodOptional<z.ZodString> =>
  z.string().optional().describe(`${what}. Only for callers who may run code in the site`);

export const repository = z.object({
  repodef: z.string(),
  branch: z.string(),
  localpath: z.string().describe('Below ~/site/'),
  autopull: z.boolean().describe('Whether a push deploys'),
  atomic: z.boolean(),
  build: z.string(),
  shared: z.array(z.string()),
  publickey: z.string().nullable().describe('The deploy key. Null for an HTTPS URL'),
  deployKeysUrl: z.string().nullable(),
  deploymentUrl: forRunners('The push webhook'),
  webhookSecret: forRunners('What a git host may sign its pushes with'),
  hostKeys: z.array(z.string()).describe('Each pinned host, with its fingerprint'),
  isVerified: z.boolean().describe('Whether the repository has been read at this URL'),
  commit: z.string().nullable().describe('What is live'),
  last_message: z.string().nullable().describe("That commit's subject"),
  last_trigger: z.string().nullable().describe('When it was deployed'),
  last_status: progress.nullable().describe('Of the newest deployment'),
});

export type Repository = z.output<typeof repository>;

/** Absent members stay as they are, or as they are by default. */
export const planInput = z.object({
  localpath: deployPath.optional(),
  atomic: flag.optional().describe('Build each release aside, and switch to it in one step'),
  build: buildCommand.optional().describe('A shell command. Empty for none'),
  shared: sharedPaths.optional().describe('What atomic releases have in common'),
});

const site = z.object({ siteId: id });
const settings = planInput.extend({
  siteId: id,
  repodef: gitUrl.optional(),
  branch: branchName.optional(),
  autopull: flag.optional(),
});
const change = {
  path: 'environments/{siteId}/git',
  access: { for: 'site', needs: 'site.update' },
  output: one({ type: 'git', schema: repository.extend({ id: z.int().describe("The site's") }) }),
  danger: 'change',
  topics: ['git', 'sites'],
  // Someone may type a password into it.
  secrets: ['repodef'],
} as const;

export const gitApi = {
  show: operation({
    ...change,
    id: 'git.show',
    summary: "Show a site's repository",
    method: 'GET',
    access: { for: 'site', needs: 'site.read' },
    input: site,
    danger: 'read',
  }),
  connect: operation({
    ...change,
    id: 'git.connect',
    summary: 'Connect a repository to a site',
    method: 'POST',
    input: settings.extend({ repodef: gitUrl }),
    status: 201,
  }),
  update: operation({
    ...change,
    id: 'git.update',
    summary: "Change a site's repository, or how it is deployed",
    method: 'PUT',
    input: settings.extend({
      refreshDeploymentUrl: flag
        .optional()
        .describe('Replace the deployment URL and the webhook secret'),
      forgetHostKey: flag.optional().describe('Pin the key of the next contact'),
    }),
  }),
  disconnect: operation({
    ...change,
    id: 'git.disconnect',
    summary: "Disconnect a site's repository, if it has one. Its files stay",
    method: 'DELETE',
    input: site,
    output: nothing,
  }),
  generateKey: operation({
    ...change,
    id: 'git.generateKey',
    summary: "Give a site's deploy key, and make one if it has none",
    method: 'POST',
    path: 'environments/{siteId}/git/generate-deploy-key',
    input: site.extend({ replace: flag.optional().describe('Make a new one in any case') }),
    output: plain(z.object({ publickey: z.string() })),
  }),
  test: operation({
    id: 'git.test',
    summary: 'Try to read the repository and find the branch',
    method: 'GET',
    path: 'environments/{siteId}/git/test-connection',
    access: { for: 'site', needs: 'site.run' },
    input: site,
    output: document(z.object({ success: z.boolean(), message: z.string() })),
    danger: 'read',
    topics: ['git', 'sites'],
  }),
  hook: operation({
    id: 'git.hook',
    summary:
      'The deployment URL: takes a push from GitHub, GitLab, Bitbucket or Gitea, or an empty POST',
    method: 'POST',
    path: 'git-hooks/{hookToken}',
    access: { for: 'anyone' },
    input: z.object({ hookToken: z.string() }),
    output: plain(z.object({ message: z.string(), deploymentId: z.int().nullable() })),
    danger: 'change',
    topics: ['git'],
    rawBody: true,
    // The history of deployments is its record.
    unaudited: true,
  }),
};
