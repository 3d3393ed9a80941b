import { existsSync } from 'node:fs';
import { countOf, messageOf } from '../core/rules/text.ts';
import { copyDatabase } from '../server/db/copy.ts';
import { openDatabase } from '../server/db/open.ts';
import { PRIVATE_FILE, writeWhole } from '../system/files.ts';
import { QUIET } from '../system/log.ts';
import { UsageError } from '../terminal/errors.ts';
import type { Io } from '../terminal/io.ts';
import type { Given } from '../terminal/joined.ts';
import { readSecret } from '../terminal/prompts.ts';
import { lockHolder, lockPart } from './lock.ts';
import { movedMarkPath, sqlitePath } from './parts.ts';
import { loadSettings } from './settings.ts';

async function targetOf(given: Given, io: Io): Promise<string> {
  const url = given.urlStdin ? (await readSecret(io)).trim() : undefined;
  const { databaseUrl } = loadSettings({ ...given, databaseUrl: url }, io.env);
  if (databaseUrl) return databaseUrl;
  throw new UsageError(
    "PostgreSQL's URL is missing. Give the setting databaseUrl (PANEL_DATABASE_URL), or pipe it in, with --url-stdin.",
  );
}

async function copy(file: string, url: string): Promise<Record<string, number>> {
  const [source, target] = [await openDatabase(file, QUIET), await openDatabase(url, QUIET)];
  try {
    return await copyDatabase(source, target);
  } catch (error) {
    throw new Error(`Nothing was moved. ${messageOf(error)}`, { cause: error });
  } finally {
    await Promise.all([source.destroy(), target.destroy()]);
  }
}

export async function migrateDatabase(given: Given, io: Io): Promise<number> {
  const url = await targetOf(given, io);
  const settings = loadSettings(given, io.env);
  const [file, mark] = [sqlitePath(settings), movedMarkPath(settings)];
  if (!existsSync(file))
    throw new Error(
      `There is no SQLite database that you can read in ${settings.data}. Run this on the panel's machine, as its user, with its --data.`,
    );
  if (existsSync(mark))
    throw new Error(`${file} has been moved to PostgreSQL already, as ${mark} says.`);
  const server = await lockHolder(settings.data, 'server');
  if (server)
    throw new Error(
      `The server is running, as process ${server.pid}. Stop it first. An agent that runs apart may go on.`,
    );
  const release = await lockPart(settings.data, 'server');
  let tables: Record<string, number>;
  try {
    tables = await copy(file, url);
    await writeWhole(
      mark,
      `panel.db was moved to PostgreSQL at ${new Date().toISOString()}.\n`,
      PRIVATE_FILE,
    );
  } finally {
    await release();
  }
  const counts = Object.values(tables);
  const rows = counts.reduce((sum, count) => sum + count, 0);
  const lines = [
    `${countOf(rows, 'row')} in ${countOf(counts.length, 'table')} are now in PostgreSQL, and each table was checked.`,
    `${file} stays as it was, and is no longer used.`,
    'Start the server with that URL as the setting databaseUrl (PANEL_DATABASE_URL).',
  ];
  io.stderr.write(`${lines.join('\n')}\n`);
  if (given.json) io.stdout.write(`${JSON.stringify({ rows, tables })}\n`);
  return 0;
}
