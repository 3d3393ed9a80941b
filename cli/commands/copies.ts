import { copySite, copySubject, undoCopy } from '../../src/core/actions/copies.ts';
import { databaseSubject } from '../../src/core/actions/databases.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { copiesApi, COPY_PARTS } from '../../src/core/api/copies.ts';
import { databasesApi } from '../../src/core/api/databases.ts';
import type { Site } from '../../src/core/api/sites.ts';
import { copiesView } from '../../src/core/views/copies.ts';
import { NoMatchError, UsageError } from '../../src/terminal/errors.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { confirmedByYes } from '../builders/action-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command, CommandContext } from '../command.ts';
import { lookUp, resolveTarget } from '../input/targets.ts';

const copy = confirmedByYes(copySite);

/** Both sites often have a database of one name, so each is looked for in its own. */
async function databaseId(
  context: CommandContext,
  site: Site,
  flag: string,
): Promise<string | undefined> {
  const name = textOf(context.given, flag);
  if (name === undefined) return undefined;
  const [found] = await databaseSubject.find((await context.session()).client, name, {
    siteId: site.id,
  });
  if (!found) throw new NoMatchError(`${site.title} uses no database "${name}".`);
  return `${found.id}`;
}

async function runCopy(context: CommandContext): Promise<number | void> {
  const { given } = context;
  const named = textOf(given, 'target');
  if (named === undefined)
    throw new UsageError('Name the source and the target: panel sites copy SOURCE TARGET');
  const [source, target] = [
    await resolveTarget(context, siteSubject),
    await lookUp(context, siteSubject, named),
  ];
  const { rows } = await (
    await context.session()
  ).client.call(databasesApi.listInSite, { siteId: source.id });
  const namesDatabase = ['sourceDatabase', 'targetDatabase', 'newDatabase'].some(
    (flag) => flag in given && given[flag] !== undefined,
  );
  const parts = COPY_PARTS.some((part) => given[part])
    ? {}
    : { files: true, database: rows.length > 0 };
  const sourceDatabase = await databaseId(context, source, 'sourceDatabase');
  const targetDatabase = await databaseId(context, target, 'targetDatabase');
  return copy.run({
    ...context,
    given: {
      ...given,
      ...parts,
      ...(namesDatabase && { database: true }),
      sourceDatabase,
      targetDatabase,
    },
  });
}

export const commands: Command[] = [
  {
    ...copy,
    summary: 'Copy a site onto another: its files and database, or the parts that you name',
    examples: [
      'panel sites copy my-shop my-staging --yes',
      'panel sites copy my-staging my-shop --files --php --yes',
    ],
    run: runCopy,
  },
  listCommand({
    name: 'sites copies list',
    operation: copiesApi.history,
    view: copiesView,
    of: siteSubject,
  }),
  showCommand('sites copies show', copySubject, copiesView),
  confirmedByYes(undoCopy),
];
