import { sitePaths } from '../../core/rules/site-paths.ts';
import { countOf } from '../../core/rules/text.ts';
import type { AgentInput, Report } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { CustomerFault } from '../faults.ts';
import { wordpressAddress } from '../rewrite/address.ts';
import { incompleteText, rewriteDatabase } from '../rewrite/database.ts';
import { withWwwTwin } from '../rewrite/twins.ts';
import type { Stack } from '../stack.ts';
import { pointWordpress, readWordpress, type WordpressConfig } from './config.ts';

/** A wp-config.php may take its database's name from elsewhere, so then each connected one is tried. */
async function databaseOf(
  stack: Stack,
  { databases }: SiteSpec,
  { databaseName, tablePrefix }: WordpressConfig,
): Promise<{ name: string; home: string; siteurl: string }> {
  const named = databases.filter(({ name }) => name === (databaseName ?? name));
  if (named.length === 0)
    throw new CustomerFault(
      `WordPress's database${databaseName ? `, ${databaseName},` : ''} is not connected to this site. Connect it first.`,
    );
  for (const { name } of named) {
    const address = await wordpressAddress(stack, name, tablePrefix);
    if (address) return { name, ...address };
  }
  throw new CustomerFault(`The site's database has no address in a table ${tablePrefix}options.`);
}

/** Gives the site's WordPress another origin. A sub-folder in its address stays. */
export async function readdressWordpress(
  stack: Stack,
  spec: SiteSpec,
  { url, aliases }: AgentInput<'readdressWordpress'>,
  signal: AbortSignal,
  report: (report: Report) => void,
): Promise<void> {
  const { site } = sitePaths(spec.key);
  const config = await readWordpress(stack, spec, site);
  if (!config) return report({ line: 'The site has no WordPress, so nothing was rewritten.' });
  if (config.multisite)
    throw new CustomerFault('This WordPress is a multisite, whose addresses cannot be rewritten.');
  const { name, home, siteurl } = await databaseOf(stack, spec, config);
  const users = stack.sites.all().filter((each) => each.databases.some((db) => db.name === name));
  const holder = users.find(({ domains }) =>
    domains.some((d) => d.name === new URL(home).hostname),
  );
  if (holder && holder.id !== spec.id)
    throw new CustomerFault(
      `This WordPress shares its database with the site at ${home}, which would lose its address. Give it a database of its own.`,
    );
  const origins = [home, siteurl, config.home ?? home].map((each) => new URL(each).origin);
  const olds = new Set([...origins.flatMap(withWwwTwin), ...aliases]);
  const move = { urls: [...olds].map((from) => ({ from, to: url })), paths: [] };
  const how = { siteIds: users.map(({ id }) => id), replace: false };
  await stack.journal.inTurn(name, () =>
    stack.journal.change(name, how, signal, async () => {
      const { changedRows, incomplete } = await rewriteDatabase(stack, name, move, signal);
      // Last, so that nothing can fail after the one change that the snapshot does not cover.
      await pointWordpress(stack, spec, site, undefined, move);
      report({ line: `Rewrote ${home} to ${url} in ${countOf(changedRows, 'row')}.` });
      if (incomplete.length > 0) report({ line: incompleteText(incomplete) });
    }),
  );
  await stack.php.resetOpcache(spec);
  for (const user of users) await stack.cache.purge(user);
}
