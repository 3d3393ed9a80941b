import * as z from 'zod';
import { phpWorkers, type PhpWorkers } from '../rules/php.ts';
import { flag, id } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, plain } from './output.ts';
import { siteResource } from './sites.ts';

const extension = z.object({
  id: z.int(),
  name: z.string(),
  enabled: z.boolean(),
  cli: z.boolean(),
  web: z.boolean(),
});
const versions = z.record(z.string(), z.string()).describe('Each version, with its label');

export type PhpExtension = z.output<typeof extension>;

/** The names that the workers have in a request. */
export const WORKER_MEMBERS = {
  phpMaxWorkers: 'max',
  phpMaxWorkersSystem: 'maxSystem',
  phpMaxWorkersIdle: 'maxIdle',
  phpMaxWorkersCron: 'maxCron',
  phpNiceWorkers: 'nice',
  phpMaxRequestsPerWorker: 'maxRequests',
} as const;

function worker(name: keyof PhpWorkers): z.ZodOptional<z.ZodType<number>> {
  const rule = phpWorkers.shape[name];
  const emptied = (value: unknown): unknown =>
    value === null || (typeof value === 'string' && value.trim() === '')
      ? rule.parse(undefined)
      : value;
  return z
    .preprocess(emptied, rule.unwrap())
    .optional()
    .describe(`${rule.description}. Empty for the default`);
}

const site = z.object({ siteId: id });
const read = { method: 'GET', danger: 'read', topics: ['sites'] } as const;
const restart = { input: site, output: nothing, danger: 'change', topics: [] } as const;

export const phpApi = {
  available: operation({
    ...read,
    id: 'php.available',
    summary: "Show the PHP versions, memory and extensions that a site's machine and plan offer",
    path: 'environments/{siteId}/available-settings',
    access: { for: 'site', needs: 'site.read' },
    input: site,
    output: plain(
      z.object({
        phpVersions: versions,
        phpMemoryLimitOptions: z
          .record(z.string(), z.boolean())
          .describe('Each size in MB, and whether the plan has it'),
        phpMemoryLimit: z.int().describe("The plan's maximum"),
        phpExtensions: z.array(extension),
      }),
    ),
  }),
  versions: operation({
    ...read,
    id: 'php.versions',
    summary: "List the PHP versions of a Bolt's machine",
    path: 'bolts/{boltId}/available-php-versions',
    access: { for: 'bolt', needs: 'bolt.read' },
    input: z.object({ boltId: id }),
    output: plain(versions),
  }),
  workers: operation({
    id: 'php.workers',
    summary: "Set a site's PHP workers",
    method: 'POST',
    path: 'environments/{siteId}/php/workers',
    access: { for: 'site', needs: 'staff' },
    input: site.extend({
      phpMaxWorkers: worker('max'),
      phpMaxWorkersSystem: worker('maxSystem'),
      phpMaxWorkersIdle: worker('maxIdle'),
      phpMaxWorkersCron: worker('maxCron'),
      phpNiceWorkers: worker('nice'),
      phpMaxRequestsPerWorker: worker('maxRequests'),
    }),
    output: one(siteResource),
    danger: 'change',
    topics: ['sites'],
  }),
  resetOpcache: operation({
    ...restart,
    id: 'php.resetOpcache',
    summary: "Reset a site's opcache",
    method: 'DELETE',
    path: 'environments/{siteId}/opcache',
    access: { for: 'site', needs: 'site.purge' },
  }),
  reload: operation({
    ...restart,
    id: 'php.reload',
    summary: "Start a site's PHP anew, failing no request",
    method: 'POST',
    path: 'environments/{siteId}/reload',
    access: { for: 'site', needs: 'site.update' },
    input: site.extend({
      'sync-crons-ssh': flag
        .default(false)
        .describe("First write the site's cronjobs, SSH and other config again"),
    }),
    query: ['sync-crons-ssh'],
  }),
};
