import { statfs } from 'node:fs/promises';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { CustomerFault } from '../faults.ts';
import { requireSite } from '../require-site.ts';
import { wordpressAddress } from '../rewrite/address.ts';
import type { Stack } from '../stack.ts';
import { readWordpress } from '../wordpress/config.ts';

/** Of what a copy would read. What cannot be read is left out, and the exit code says no more than that. */
export async function fileBytes(
  { sandboxes }: Stack,
  spec: SiteSpec,
  signal: AbortSignal,
): Promise<number> {
  const { site, deploy } = sitePaths(spec.key);
  const du = { chore: true, program: '/usr/bin/du', args: ['-skc', site, deploy] } as const;
  const { stdout } = await sandboxes.tryRun(spec, du, { signal });
  return 1024 * Number(/^(\d+)\ttotal$/m.exec(stdout)?.[1] ?? 0);
}

async function wordpressIn(
  stack: Stack,
  spec: SiteSpec,
): Promise<AgentOutput<'inspectSite'>['wordpress']> {
  const config = await readWordpress(stack, spec, sitePaths(spec.key).site);
  if (!config) return null;
  // The file is the site's to write, so only a database that the site has been given is opened.
  const database = spec.databases.find(({ name }) => name === config.databaseName);
  const address =
    database &&
    (await wordpressAddress(stack, database.name, config.tablePrefix).catch(() => undefined));
  return { ...config, home: config.home ?? address?.home };
}

export async function inspectSite(
  stack: Stack,
  { siteId, measure }: AgentInput<'inspectSite'>,
  signal: AbortSignal,
): Promise<AgentOutput<'inspectSite'>> {
  const spec = requireSite(stack, siteId);
  const { bavail, bsize } = await statfs(stack.machine.layout.sites);
  return {
    // A site whose config is wrecked must still be able to be restored.
    wordpress: await wordpressIn(stack, spec).catch((error: unknown) => {
      if (error instanceof CustomerFault && !measure) return null;
      throw error;
    }),
    fileBytes: measure ? await fileBytes(stack, spec, signal) : 0,
    freeBytes: bavail * bsize,
  };
}
