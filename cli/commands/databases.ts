import { existsSync } from 'node:fs';
import type { ReadStream, WriteStream } from 'node:tty';
import {
  connectDatabase,
  createDatabase,
  databaseSubject,
  deleteDatabase,
  deleteDatabaseWithoutBackup,
  disconnectDatabase,
  importDatabase,
  renameDatabase,
  resetDatabasePassword,
} from '../../src/core/actions/databases.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { databasesApi } from '../../src/core/api/databases.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { nameKey } from '../../src/core/rules/text.ts';
import { databasesView } from '../../src/core/views/databases.ts';
import { textOf, type Given } from '../../src/terminal/joined.ts';
import { typedPath } from '../../src/terminal/read-file.ts';
import { actionCommand, deletionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { referenceTo, resolveTarget } from '../input/targets.ts';
import { writeDownload } from '../output/download.ts';
import { relayFrames } from '../output/frames.ts';

const DATABASE = subjectParameters(databaseSubject, true);

function withGiven(context: CommandContext, more: Given): CommandContext {
  return { ...context, given: { ...context.given, ...more } };
}

async function named(context: CommandContext): Promise<{ boltId: number; databaseId: number }> {
  const { boltId, id } = await resolveTarget(context, databaseSubject);
  return { boltId, databaseId: id };
}

async function exportDump(context: CommandContext): Promise<void> {
  const { given } = context;
  const { client } = await context.session();
  const output = textOf(given, 'output');
  const gzip = given.gzip === true || output?.endsWith('.gz');
  await writeDownload(
    context,
    await client.call(databasesApi.export, { ...(await named(context)), gzip }),
  );
}

async function shell(context: CommandContext): Promise<number> {
  const { stdin, stdout } = context.io;
  const { client } = await context.session();
  const terminal = stdin.isTTY && stdout.isTTY ? (stdin as ReadStream) : undefined;
  const size = terminal && {
    columns: stdout.columns || 80,
    rows: (stdout as WriteStream).rows || 24,
  };
  const answer = await client.call(
    databasesApi.shell,
    { ...(await named(context)), ...size },
    { body: stdin },
  );
  terminal?.setRawMode(true);
  return relayFrames(context.io, answer).finally(() => terminal?.setRawMode(false));
}

const create = actionCommand(createDatabase, {
  existing: async (client, { name }, bolt) =>
    (await listAll(client, databasesApi.list, { boltId: bolt.id, name: String(name) })).find(
      (database) => nameKey(database.name) === nameKey(String(name)),
    ),
});
const importDump = actionCommand(importDatabase);

export const commands: Command[] = [
  listCommand({
    name: 'db list',
    operation: databasesApi.list,
    view: databasesView,
    within: [boltSubject, siteSubject],
  }),
  showCommand('db show', databaseSubject, databasesView),
  {
    ...create,
    async run(context) {
      // A site says which Bolt is meant. The linked one counts, unless a Bolt alone is named.
      const { site: named, bolt } = context.given;
      const isForSite = bolt === undefined ? await referenceTo(context, siteSubject) : named;
      if (!isForSite) return create.run(context);
      const { id, boltId } = await resolveTarget(context, siteSubject);
      return create.run(withGiven(context, { bolt: `${boltId}`, site: `${id}` }));
    },
  },
  updateCommand('Rename a database, or set its password', [renameDatabase, resetDatabasePassword]),
  actionCommand(resetDatabasePassword),
  deletionCommand(deleteDatabase, deleteDatabaseWithoutBackup),
  actionCommand(connectDatabase),
  actionCommand(disconnectDatabase, { confirmation: 'yes' }),
  {
    ...importDump,
    summary: 'Run a dump, plain or gzip. If it fails, nothing changes',
    examples: [...importDump.examples, 'panel db import dump.sql --site my-shop --replace'],
    run(context) {
      const first = textOf(context.given, 'database');
      const isFile =
        context.given.file === undefined &&
        first !== undefined &&
        (first === '-' || existsSync(typedPath(first, context.io.cwd())));
      return importDump.run(
        isFile ? withGiven(context, { database: undefined, file: first }) : context,
      );
    },
  },
  {
    name: 'db export',
    summary: 'Write a dump to a pipe, or on a terminal to a file',
    parameters: [
      ...DATABASE,
      parameter(
        '-o, --output <file>',
        'The file to write, or - for stdout. One that ends in .gz is compressed',
      ),
      parameter('--gzip', 'Compress it'),
    ],
    examples: [
      'panel db export orders --output orders.sql.gz',
      'panel db export --site my-shop > dump.sql',
    ],
    run: exportDump,
  },
  {
    name: 'db shell',
    summary: "Open MariaDB's client on a database, or run the SQL on stdin",
    parameters: DATABASE,
    examples: ['panel db shell orders', "echo 'SHOW TABLES' | panel db shell --site my-shop"],
    run: shell,
  },
];
