import { countOf, printable } from '../../core/rules/text.ts';
import type { AgentInput, AgentOutput, Report } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { CustomerFault } from '../faults.ts';
import { stagedFolder } from '../replace/stage.ts';
import { wordpressAddress } from '../rewrite/address.ts';
import { incompleteText, rewriteDatabase } from '../rewrite/database.ts';
import type { Move } from '../rewrite/moves.ts';
import { withWwwTwin } from '../rewrite/twins.ts';
import type { Stack } from '../stack.ts';
import { pointWordpress } from '../wordpress/config.ts';
import { sqlOf } from './dumps.ts';
import { foldersInOptions, pathMoves } from './old-folders.ts';

type Placing = AgentInput<'placeSite'>;
type Wordpress = NonNullable<Placing['wordpress']>;

/** WordPress's own files may be in a folder of the site, and then its address may be that folder's too. */
function urlMoves(url: string, { core }: Wordpress, home: string, siteurl?: string): Move['urls'] {
  const coreUrl = url + encodeURI(core);
  const isOne = siteurl?.replace(/\/$/, '') === home.replace(/\/$/, '');
  const pairs = [
    ...(siteurl ? [{ from: siteurl, to: coreUrl }] : []),
    ...(isOne ? [] : [{ from: home, to: url }]),
  ];
  return pairs.flatMap(({ from, to }) => withWwwTwin(from).map((twin) => ({ from: twin, to })));
}

/** An import's second half: its databases and files take the place of the site's, as one. */
export async function placeSite(
  stack: Stack,
  spec: SiteSpec,
  { upload: key, url, wordpress, databases }: Placing,
  signal: AbortSignal,
  report: (report: Report) => void,
): Promise<AgentOutput<'placeSite'>> {
  const result: AgentOutput<'placeSite'> = { notes: [] };
  const login = spec.databases.find(({ name }) => name === databases[0]?.name);
  if (wordpress && !login)
    throw new CustomerFault("WordPress's database is no longer connected to the site.");

  const point = async (
    config: Wordpress,
    stored: Move['urls'],
    folders: string[],
  ): Promise<Move> => {
    const urls = [...stored, ...(config.home ? urlMoves(url, config, config.home) : [])];
    const move = { urls, paths: pathMoves(spec, config.core, [...config.folders, ...folders]) };
    await pointWordpress(stack, spec, `${stagedFolder(spec, key)}/site`, login, move);
    return move;
  };

  const moveWordpress = async (config: Wordpress, name: string): Promise<void> => {
    const old = await wordpressAddress(stack, name, config.tablePrefix);
    if (!old)
      throw new CustomerFault(
        `The dump is not this WordPress's: it has no address in a table ${config.tablePrefix}options, where wp-config.php expects it.`,
      );
    const folders = await foldersInOptions(stack, name, config.tablePrefix, signal);
    const move = await point(config, urlMoves(url, config, old.home, old.siteurl), folders);
    const { changedRows, incomplete } = await rewriteDatabase(stack, name, move, signal);
    result.oldAddress = printable(old.home).slice(0, 300);
    if (incomplete.length > 0) result.notes.push(incompleteText(incomplete));
    report({ line: `Rewrote ${result.oldAddress} to ${url} in ${countOf(changedRows, 'row')}.` });
  };

  const fills = databases.flatMap(({ name, source }, at) => {
    if (!source) return [];
    const fill = async (): Promise<void> => {
      await stack.databaseClients.load(name, sqlOf(stack, spec, key, source, signal), signal);
      if (wordpress && at === 0) await moveWordpress(wordpress, name);
    };
    return { name, fill };
  });
  if (wordpress && !databases[0]?.source) await point(wordpress, [], []);
  const replacement = { key, paths: ['site'], siteIds: [spec.id], databases: fills };
  await stack.replacements.apply(spec, replacement, signal);
  return result;
}
