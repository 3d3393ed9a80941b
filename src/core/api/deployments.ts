import * as z from 'zod';
import { branchName } from '../rules/git.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { planInput } from './git.ts';
import { id, listInput, uploadName } from './inputs.ts';
import { progress } from './jobs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

const deployment = z.object({
  id: z.int(),
  environmentId: z.int(),
  source: z.enum(['git', 'push', 'upload', 'rollback']),
  status: progress,
  error: z.string().nullable(),
  isLive: z.boolean(),
  branch: z.string().nullable(),
  commit: z.string().nullable(),
  message: z.string().nullable().describe("The commit's subject, or the upload's name"),
  localpath: z.string(),
  atomic: z.boolean(),
  jobId: z.int().nullable().describe('The job that has its log'),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

export type Deployment = z.output<typeof deployment>;

const resource = { type: 'deployments', schema: deployment };
const read = {
  method: 'GET',
  access: { for: 'site', needs: 'job.read' },
  danger: 'read',
  topics: ['git'],
} as const;
const start = {
  method: 'POST',
  access: { for: 'site', needs: 'site.run' },
  output: one(resource),
  status: 202,
  danger: 'change',
  topics: ['git', 'sites', 'jobs'],
} as const;

export const deploymentsApi = {
  list: operation({
    ...read,
    id: 'deployments.list',
    summary: "List a site's deployments, newest first",
    path: 'environments/{siteId}/deployments',
    input: listInput.extend({ siteId: id }),
    output: page(resource),
  }),
  show: operation({
    ...read,
    id: 'deployments.show',
    summary: 'Show a deployment',
    path: 'environments/{siteId}/deployments/{deploymentId}',
    input: z.object({ siteId: id, deploymentId: id }),
    output: one(resource),
  }),
  fromGit: operation({
    ...start,
    id: 'deployments.fromGit',
    summary: "Deploy the tip of the site's branch, or one commit",
    path: 'environments/{siteId}/git/deploy',
    input: z.object({
      siteId: id,
      ref: branchName.optional().describe('A commit, tag or other branch'),
    }),
  }),
  fromUpload: operation({
    ...start,
    id: 'deployments.fromUpload',
    summary: "Deploy the zip or tar archive that is the request's body",
    path: 'environments/{siteId}/deployments',
    input: planInput.extend({ siteId: id, file: uploadName.default('upload') }),
    rawBody: true,
  }),
  rollBack: operation({
    ...start,
    id: 'deployments.rollBack',
    summary: 'Bring back the files of an earlier deployment',
    path: 'environments/{siteId}/git/rollback',
    input: z.object({
      siteId: id,
      deploymentId: id.optional().describe('The one before the live one, if absent'),
    }),
  }),
};
