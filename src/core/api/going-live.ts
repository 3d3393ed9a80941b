import * as z from 'zod';
import { line } from '../rules/names.ts';
import { hasControlCharacters } from '../rules/text.ts';
import { id } from './inputs.ts';
import { operation } from './operation.ts';
import { one, plain } from './output.ts';
import { siteResource } from './sites.ts';

export const SIGN_IN_SECONDS = 120;

const step = z.object({
  name: z.enum(['preview', 'domain', 'certificate', 'dns']),
  isDone: z.boolean(),
  detail: z.string().describe('What was found, and what to do'),
});

const checklist = z.object({
  steps: z.array(step),
  domain: z
    .object({ id: z.int(), name: z.string() })
    .nullable()
    .describe('The one that the steps are about'),
});

export type ChecklistStep = z.output<typeof step>;
export type Checklist = z.output<typeof checklist>;

const siteInput = z.object({ siteId: id });

const lockUser = line('The user name cannot be empty.')
  .max(64, 'The user name cannot be longer than 64 characters.')
  .regex(/^[^:]*$/, 'The user name cannot hold a colon.');

const lockPassword = z
  .string('Please provide a password')
  .min(8, 'The password must be at least 8 characters long')
  .max(200, 'The password cannot be longer than 200 characters.')
  .refine(
    (password) => !hasControlCharacters(password),
    'The password cannot hold control characters.',
  );

const change = {
  access: { for: 'site', needs: 'site.update' },
  input: siteInput,
  output: one(siteResource),
  danger: 'change',
  topics: ['sites', 'cronjobs'],
} as const;

export const goingLiveApi = {
  checklist: operation({
    id: 'goingLive.checklist',
    summary: "Check a site's preview, domain, certificate and DNS",
    method: 'GET',
    path: 'environments/{siteId}/going-live',
    access: { for: 'site', needs: 'site.logs' },
    input: siteInput,
    output: plain(checklist),
    danger: 'read',
    topics: ['sites', 'domains', 'certificates'],
  }),
  goLive: operation({
    ...change,
    id: 'goingLive.goLive',
    summary: "Lift a site's hold, so that its cron runs and its mail is sent",
    method: 'POST',
    path: 'environments/{siteId}/go-live',
  }),
  hold: operation({
    ...change,
    id: 'goingLive.hold',
    summary: "Hold a site's cron and mail until it goes live",
    method: 'POST',
    path: 'environments/{siteId}/hold',
  }),
  lock: operation({
    ...change,
    id: 'goingLive.lock',
    summary: "Ask a site's visitors for a password",
    method: 'PUT',
    path: 'environments/{siteId}/lock',
    input: siteInput.extend({
      user: lockUser.default('guest'),
      password: lockPassword.optional().describe('A random one if absent'),
    }),
    secrets: ['password'],
  }),
  unlock: operation({
    ...change,
    id: 'goingLive.unlock',
    summary: "Stop asking a site's visitors for a password",
    method: 'DELETE',
    path: 'environments/{siteId}/lock',
  }),
  signInToWordpress: operation({
    id: 'goingLive.signInToWordpress',
    summary: 'Make a link that signs in to wp-admin once',
    method: 'POST',
    path: 'environments/{siteId}/wp-login',
    access: { for: 'site', needs: 'site.run' },
    input: siteInput.extend({
      user: line('The user name cannot be empty.')
        .max(100)
        .optional()
        .describe("An administrator's name or email address"),
    }),
    output: plain(z.object({ url: z.string(), user: z.string(), expiresAt: z.string() })),
    danger: 'change',
    topics: [],
  }),
};
