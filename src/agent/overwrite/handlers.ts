import { countOf } from '../../core/rules/text.ts';
import type { AgentInput, Report } from '../../host/operations.ts';
import { overwriteOperations } from '../../host/overwrite.ts';
import type { StackHandlers } from '../handlers.ts';
import { adaptDump } from '../mariadb/adapt-dump.ts';
import { updateWordpressLogin } from '../mariadb/wordpress-login.ts';
import { requireSite } from '../require-site.ts';
import { incompleteText, rewriteDatabase } from '../rewrite/database.ts';
import type { Stack } from '../stack.ts';
import { inspectSite } from './inspect.ts';
import { findNewer } from './newer.ts';
import { sourceOf } from './sources.ts';
import { stageFiles } from './stage-files.ts';
async function overwriteSite(
  stack: Stack,
  { siteId, key, source, move, databases, paths, siteIds }: AgentInput<'overwriteSite'>,
  signal: AbortSignal,
  report: (report: Report) => void,
): Promise<void> {
  const spec = requireSite(stack, siteId);
  const from = sourceOf(stack, source, signal, report);
  const fill = async (dumped: string, name: string): Promise<void> => {
    await stack.databaseClients.load(name, adaptDump(from.dump(dumped)), signal);
    if (!move) return;
    const { changedRows, incomplete } = await rewriteDatabase(stack, name, move, signal);
    report({ line: `Rewrote the address and paths in ${countOf(changedRows, 'row')} of ${name}.` });
    if (incomplete.length > 0) report({ line: incompleteText(incomplete) });
  };
  const fills = databases.map((each) => ({ name: each.to, fill: () => fill(each.from, each.to) }));
  await stack.replacements.apply(spec, { key, paths, siteIds, databases: fills }, signal);
  // A backup's wp-config.php may hold a password that has been changed since.
  if (paths.length > 0 && !move)
    await updateWordpressLogin(stack.machine, stack.sandboxes, spec, { ...spec, databases: [] });
}

export function overwriteHandlers(
  stack: Stack,
): Pick<StackHandlers, keyof typeof overwriteOperations> {
  return {
    inspectSite: (input, signal) => inspectSite(stack, input, signal),
    findNewer: (input, signal) => findNewer(stack, input, signal),
    stageFiles: (input, signal, report) => stageFiles(stack, input, signal, report),
    overwriteSite: (input, signal, report) => overwriteSite(stack, input, signal, report),
  };
}
