import { createReadStream, existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parse as parseYaml, stringify as stringifyYaml } from 'yaml';
import { listSnapshots } from '../../agent/backups/snapshots.ts';
import { layoutOf } from '../../agent/layout.ts';
import { writable } from '../../agent/sandbox/bubblewrap.ts';
import { objectOf, type JsonObject } from '../../core/client/envelope.ts';
import { formatDateTime } from '../../core/rules/dates.ts';
import { countOf, shellWord } from '../../core/rules/text.ts';
import type { BackupRepository } from '../../host/backups.ts';
import { identities, isRoot } from '../../host/identities.ts';
import { orderRecovery } from '../../server/backups/whole-cloud.ts';
import { openDatabase } from '../../server/db/open.ts';
import { loadRows, tableNames } from '../../server/db/rows.ts';
import {
  ensureFolder,
  own,
  PRIVATE_FILE,
  readIfExists,
  readOrCreateSecret,
  renameForGood,
  writeWhole,
} from '../../system/files.ts';
import { createLog } from '../../system/log.ts';
import { UsageError } from '../../terminal/errors.ts';
import { canPrompt, type Io } from '../../terminal/io.ts';
import type { Given } from '../../terminal/joined.ts';
import { ask, readSecret } from '../../terminal/prompts.ts';
import { ownCommand } from '../banner.ts';
import { prepareFolders } from '../folders.ts';
import { lockPart } from '../lock.ts';
import {
  agentSettingsOf,
  databaseOf,
  secretKeyPath,
  serverFolderOf,
  sqlitePath,
} from '../parts.ts';
import { chosenValues, loadSettings, type Settings } from '../settings.ts';
import { parseRecoveryKey, platformRepository, recoveryKeyPath } from './key.ts';
import { DUMP, keptFiles, openRestic, SETTINGS, withScratch, withServices } from './parts.ts';

const RESTORED = '/run/restored';

async function askKey(given: Given, io: Io): Promise<string> {
  if (given.keyStdin) return parseRecoveryKey(await readSecret(io));
  if (canPrompt(io)) return parseRecoveryKey(await ask(io, 'Recovery key:', true));
  throw new UsageError('The recovery key is missing. Pipe it in, with --key-stdin.');
}

function inUse({ data }: Settings): Error {
  return new Error(
    `${data} holds a platform already, and a restore overwrites none. Move that folder away, or choose another with --data.`,
  );
}

async function refuseIfInUse(settings: Settings): Promise<void> {
  if (existsSync(sqlitePath(settings)) || existsSync(layoutOf(agentSettingsOf(settings)).database))
    throw inUse(settings);
  if (!settings.databaseUrl) return;
  const db = await openDatabase(settings.databaseUrl, createLog('platform'));
  if ((await tableNames(db).finally(() => db.destroy())).length > 0)
    throw new Error(
      'The PostgreSQL database has tables already, and a restore overwrites none. Give an empty one.',
    );
}

async function fetchNewest(
  settings: Settings,
  repository: BackupRepository,
  folder: string,
): Promise<string> {
  const restic = await openRestic(settings);
  const newest = (await listSnapshots(restic, repository)).at(-1);
  if (!newest)
    throw new Error(
      `${settings.backupRepository} has no platform backup for this recovery key. Check the key, and name the place with --backup-repository.`,
    );
  const args = ['restore', newest.short_id, '--target', RESTORED];
  await buffer(
    restic.read(repository, {
      args,
      options: writable(folder, RESTORED),
      uid: isRoot() ? 0 : undefined,
    }),
  );
  return newest.time;
}

/** With PostgreSQL and no agent, the key is all that shows a platform in its folder. */
async function refuseOtherKey(settings: Settings, folder: string): Promise<void> {
  const present = await readIfExists(secretKeyPath(settings));
  if (present !== undefined && present !== (await readIfExists(join(folder, 'secret.key'))))
    throw inUse(settings);
}

/** What is given now wins. The old database is never written: its address comes back only if it is given again. */
async function writeSettings(settings: Settings, folder: string, given: JsonObject): Promise<void> {
  const saved = objectOf(
    parseYaml(await readFile(join(folder, SETTINGS), 'utf8'), { schema: 'failsafe' }),
  );
  const { backupRepository } = settings;
  const values = {
    ...saved,
    databaseUrl: undefined,
    ...given,
    backupRepository,
    data: undefined,
    adminPassword: undefined,
    secretKeyFile: undefined,
  };
  await writeWhole(join(settings.data, SETTINGS), stringifyYaml(values), PRIVATE_FILE);
}

/** The SQLite file gets its name only when it is whole, so that a restore that fails can be repeated. */
async function loadDatabase(
  settings: Settings,
  folder: string,
  secretKey: string,
): Promise<number> {
  const aside = join(folder, 'panel.db');
  const sites = await withServices(
    { ...settings, databaseUrl: settings.databaseUrl ?? aside },
    secretKey,
    async (services) => {
      await loadRows(services.db, createReadStream(join(folder, DUMP)));
      return orderRecovery(services);
    },
  );
  if (settings.databaseUrl) return sites;
  const uid = identities(settings.uidBase).server;
  await ensureFolder(serverFolderOf(settings), { mode: 0o700, uid, gid: uid });
  await own(aside, { mode: 0o600, uid, gid: uid });
  await renameForGood(aside, databaseOf(settings));
  return sites;
}

async function restore(
  first: Settings,
  key: string,
  given: Given,
  io: Io,
  folder: string,
): Promise<{ takenAt: string; sites: number }> {
  const takenAt = await fetchNewest(first, platformRepository(key), folder);
  await refuseOtherKey(first, folder);
  await writeSettings(first, folder, chosenValues(given, io.env));
  const settings = loadSettings({ data: first.data }, {});
  for (const [name, path] of Object.entries(keptFiles(settings))) {
    if (!existsSync(join(folder, name))) continue;
    await rm(path, { recursive: true, force: true });
    await renameForGood(join(folder, name), path);
  }
  await writeWhole(recoveryKeyPath(settings), `${key}\n`, PRIVATE_FILE);
  return {
    takenAt,
    sites: await loadDatabase(settings, folder, await readOrCreateSecret(secretKeyPath(settings))),
  };
}

export async function restorePlatform(given: Given, io: Io): Promise<number> {
  const settings = loadSettings(given, io.env);
  await refuseIfInUse(settings);
  const key = await askKey(given, io);
  await prepareFolders(settings.data);
  const release = await lockPart(settings.data, 'server');
  const { takenAt, sites } = await withScratch(settings, (folder) =>
    restore(settings, key, given, io, folder),
  ).finally(release);
  const lines = [
    `The platform is back as it was at ${formatDateTime(takenAt)} UTC.`,
    `If this is another machine, check the addresses and file names in ${join(settings.data, SETTINGS)}.`,
    sites > 0
      ? `Then start it, and its ${countOf(sites, 'site')} will be restored from the newest backups:`
      : 'Then start it. Machines that have joined keep their sites, and a lost one must join again:',
    `  ${ownCommand()} serve --data ${shellWord(settings.data)}`,
  ];
  io.stderr.write(`${lines.join('\n')}\n`);
  if (given.json) io.stdout.write(`${JSON.stringify({ takenAt, sites })}\n`);
  return 0;
}
