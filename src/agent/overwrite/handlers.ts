import { sitePaths } from '../../core/rules/site-paths.ts';
import { countOf } from '../../core/rules/text.ts';
import type { AgentInput, Report } from '../../host/operations.ts';
import { overwriteOperations } from '../../host/overwrite.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { CustomerFault } from '../faults.ts';
import type { StackHandlers } from '../handlers.ts';
import { adaptDump } from '../mariadb/adapt-dump.ts';
import { updateWordpressLogin } from '../mariadb/wordpress-login.ts';
import { requireSite } from '../require-site.ts';
import { incompleteText, rewriteDatabase } from '../rewrite/database.ts';
import type { Stack } from '../stack.ts';
import { pointWordpress, readWordpress } from '../wordpress/config.ts';
import { inspectSite } from './inspect.ts';
import { findNewer, readItems } from './newer.ts';
import { sourceOf } from './sources.ts';
import { NO_MOVE, stageFrom } from './stage-files.ts';
import { relayedDump } from './streams.ts';

/** A backup's wp-config.php may name a database that has been replaced since. */
async function followDatabase(
  stack: Stack,
  spec: SiteSpec,
  { databases, fallback }: AgentInput<'overwriteSite'>,
): Promise<void> {
  const { site } = sitePaths(spec.key);
  const named = (await readWordpress(stack, spec, site))?.databaseName;
  if (named === undefined || spec.databases.some(({ name }) => name === named)) return;
  const successor = databases.find(({ from }) => from === named)?.to ?? fallback;
  const login = spec.databases.find(({ name }) => name === successor);
  if (login) await pointWordpress(stack, spec, site, login, NO_MOVE);
}

/** For new files that are in place. A password may have changed since they were backed up or staged. */
async function renewLogin(
  stack: Stack,
  input: AgentInput<'overwriteSite'>,
  report: (report: Report) => void,
): Promise<void> {
  if (input.paths.length === 0) return;
  const spec = requireSite(stack, input.siteId);
  if (!input.move)
    await followDatabase(stack, spec, input).catch((error: unknown) => {
      // A site gets its own files back whatever state they were in.
      if (!(error instanceof CustomerFault)) throw error;
      report({ line: `Check the database login yourself: ${error.message}` });
    });
  await updateWordpressLogin(stack.machine, stack.sandboxes, spec, { ...spec, databases: [] });
}

async function overwriteSite(
  stack: Stack,
  input: AgentInput<'overwriteSite'>,
  signal: AbortSignal,
  report: (report: Report) => void,
): Promise<void> {
  const { siteId, key, source, move, databases, paths, siteIds } = input;
  const spec = requireSite(stack, siteId);
  const from = source && sourceOf(stack, source, signal, report);
  const dumpOf = async (database: string): Promise<AsyncIterable<Buffer>> =>
    from?.dump(database) ??
    (await stack.uploads.open(relayedDump(key, database))).createReadStream();
  const fill = async (dumped: string, name: string): Promise<void> => {
    await stack.databaseClients.load(name, adaptDump(await dumpOf(dumped)), signal);
    if (!move) return;
    const { changedRows, incomplete } = await rewriteDatabase(stack, name, move, signal);
    report({ line: `Rewrote the address and paths in ${countOf(changedRows, 'row')} of ${name}.` });
    if (incomplete.length > 0) report({ line: incompleteText(incomplete) });
  };
  const fills = databases.map((each) => ({ name: each.to, fill: () => fill(each.from, each.to) }));
  const finish = (): Promise<void> => renewLogin(stack, input, report);
  await stack.replacements.apply(spec, { key, paths, siteIds, databases: fills, finish }, signal);
  await stack.uploads.discardParts(key);
}

export function overwriteHandlers(
  stack: Stack,
): Pick<StackHandlers, keyof typeof overwriteOperations> {
  return {
    inspectSite: (input, signal) => inspectSite(stack, input, signal),
    findNewer: (input, signal) => findNewer(stack, input, signal),
    readItems: (input, signal) => readItems(stack, input, signal),
    stageFiles: (input, signal, report) =>
      stageFrom(stack, input, input.source && sourceOf(stack, input.source, signal, report)),
    overwriteSite: (input, signal, report) => overwriteSite(stack, input, signal, report),
  };
}
