import { createWriteStream, existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify as stringifyYaml } from 'yaml';
import { checkStored, expireBackups, takeSnapshot } from '../../agent/backups/snapshots.ts';
import type { JsonObject } from '../../core/client/envelope.ts';
import { lastBackupTime } from '../../core/rules/backups.ts';
import { DAY } from '../../core/rules/dates.ts';
import { messageOf, printable } from '../../core/rules/text.ts';
import type { BackupRepository } from '../../host/backups.ts';
import {
  platformBackupState,
  recordPlatformBackup,
  sharedRecoveryKey,
  shareRecoveryKey,
} from '../../server/backups/platform-state.ts';
import { backUpEverySite } from '../../server/backups/whole-cloud.ts';
import { withLease } from '../../server/db/leases.ts';
import { dumpRows } from '../../server/db/rows.ts';
import { checkSecretKey } from '../../server/prepare.ts';
import { timestamp, type Services } from '../../server/services.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';
import type { Io } from '../../terminal/io.ts';
import type { Given } from '../../terminal/joined.ts';
import { lockHolder, lockPart } from '../lock.ts';
import { databaseOf, secretKeyPath } from '../parts.ts';
import { chosenValues, loadSettings, type Settings } from '../settings.ts';
import { newRecoveryKey, parseRecoveryKey, platformRepository, recoveryKeyPath } from './key.ts';
import { DUMP, keptFiles, openRestic, SETTINGS, withScratch, withServices } from './parts.ts';

const KEPT = 30 * DAY;

/** They say where this run is, or were for the first start alone. */
const NOT_SAVED = ['data', 'adminPassword', 'secretKeyFile'];

async function keptKey(services: Services, settings: Settings): Promise<string | undefined> {
  return (await sharedRecoveryKey(services)) ?? readIfExists(recoveryKeyPath(settings));
}

/** A key that is new is shown at once, since a backup that follows could fail after it was made. */
async function recoveryKey(
  services: Services,
  settings: Settings,
  given: Given,
  io: Io,
): Promise<{ key: string; isNew: boolean }> {
  const kept = given.newKey ? undefined : await keptKey(services, settings);
  const key = kept === undefined ? newRecoveryKey() : parseRecoveryKey(kept);
  await shareRecoveryKey(services, key);
  if (kept !== undefined) return { key, isNew: false };
  await writeWhole(recoveryKeyPath(settings), `${key}\n`, PRIVATE_FILE);
  io.stderr.write(
    'This is the recovery key. It is shown only once: keep it away from this machine. No restore works without it.\n',
  );
  (given.json ? io.stderr : io.stdout).write(`${key}\n`);
  return { key, isNew: true };
}

/** Gives how many failed. */
async function backUpSites(services: Services, settings: Settings, io: Io): Promise<number> {
  let failures = 0;
  if (!settings.databaseUrl && !(await lockHolder(settings.data, 'server'))) {
    io.stderr.write('The panel is not running, so the sites keep the backups that they have.\n');
    return failures;
  }
  await backUpEverySite(services, (title, failure) => {
    if (failure) failures += 1;
    io.stderr.write(
      `${printable(failure ? `${title} was not backed up: ${failure}` : `Backed up ${title}.`)}\n`,
    );
  });
  return failures;
}

async function store(
  { db }: Services,
  settings: Settings,
  values: JsonObject,
  repository: BackupRepository,
): Promise<string> {
  const restic = await openRestic(settings);
  const { snapshot } = await withScratch(settings, async (folder) => {
    await dumpRows(db, createWriteStream(join(folder, DUMP)));
    await writeFile(
      join(folder, SETTINGS),
      stringifyYaml(
        Object.fromEntries(Object.entries(values).filter(([name]) => !NOT_SAVED.includes(name))),
      ),
    );
    const present = Object.entries(keptFiles(settings)).filter(([, path]) => existsSync(path));
    const folders = Object.fromEntries([
      ...present,
      ...[DUMP, SETTINGS].map((name) => [name, join(folder, name)] as const),
    ]);
    const taken = await takeSnapshot(restic, repository, { host: 'platform', folders });
    if (taken.unread) throw new Error('Some of its files could not be read.');
    await checkStored(restic, { repository, snapshot: taken.snapshot }, DUMP, join(folder, DUMP));
    return taken;
  });
  const strayBefore = new Date(Date.now() - KEPT).toISOString();
  await expireBackups(restic, { repository, forget: [], keep: [snapshot], strayBefore });
  return snapshot;
}

async function backUp(
  services: Services,
  settings: Settings,
  given: Given,
  io: Io,
): Promise<number> {
  const { db } = services;
  const { night: lastNight } = await platformBackupState(db);
  const night = given.nightly ? lastBackupTime(settings.backupTime, Date.now()) : lastNight;
  if (given.nightly && (!night || night === lastNight || !(await keptKey(services, settings)))) {
    io.stderr.write('No nightly backup is due.\n');
    return 0;
  }
  const { key, isNew } = await recoveryKey(services, settings, given, io);
  const failedSites = given.sites === false ? 0 : await backUpSites(services, settings, io);
  const snapshot = await store(
    services,
    settings,
    chosenValues(given, io.env),
    platformRepository(key),
  ).catch(async (error: unknown) => {
    await recordPlatformBackup(db, {
      ...(await platformBackupState(db)),
      problem: messageOf(error),
    });
    throw error;
  });
  await recordPlatformBackup(db, { at: timestamp(services), night });
  io.stderr.write(
    `The platform's database, keys and settings are backed up in ${settings.backupRepository}.\n`,
  );
  if (given.json)
    io.stdout.write(
      `${JSON.stringify({ repository: settings.backupRepository, snapshot, failedSites, recoveryKey: isNew ? key : null })}\n`,
    );
  return failedSites > 0 ? 1 : 0;
}

export async function backUpPlatform(given: Given, io: Io): Promise<number> {
  const settings = loadSettings(given, io.env);
  const secretKey = await readIfExists(secretKeyPath(settings)).catch(() => undefined);
  if (secretKey === undefined)
    throw new Error(
      `There is no platform that you can read in ${settings.data}. Run this on the panel's machine, as its user, with its --data.`,
    );
  if (!settings.databaseUrl && !existsSync(databaseOf(settings)))
    throw new Error(
      `${settings.data} has no database. If it is PostgreSQL, give the setting databaseUrl.`,
    );
  const release = await lockPart(settings.data, 'backup');
  return withServices(settings, secretKey.trim(), async (services) => {
    await checkSecretKey(services);
    const task = (): Promise<number> => backUp(services, settings, given, io);
    // Another replica's turn may end in a crash, so we wait and see whether it has worked.
    return settings.databaseUrl ? withLease(services, 'platform backup', task, DAY) : task();
  }).finally(release);
}
