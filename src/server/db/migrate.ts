import { Migrator, sql } from 'kysely';
import { messageOf } from '../../core/rules/text.ts';
import { DatabaseAwayError } from './interruptions.ts';
import * as accounts from './migrations/001-accounts.ts';
import * as hosting from './migrations/002-hosting.ts';
import * as jobs from './migrations/003-jobs.ts';
import * as domains from './migrations/004-domains.ts';
import * as cron from './migrations/005-cron.ts';
import * as ssh from './migrations/006-ssh.ts';
import * as deploys from './migrations/007-deploys.ts';
import * as speed from './migrations/008-speed.ts';
import * as cdn from './migrations/009-cdn.ts';
import * as teams from './migrations/010-teams.ts';
import * as staff from './migrations/011-staff.ts';
import * as billing from './migrations/012-billing.ts';
import * as limits from './migrations/013-limits.ts';
import * as goingLive from './migrations/014-going-live.ts';
import * as moving from './migrations/015-moving.ts';
import * as backups from './migrations/016-backups.ts';
import * as security from './migrations/017-security.ts';
import * as firewall from './migrations/018-firewall.ts';
import * as malware from './migrations/019-malware.ts';
import * as vulnerabilities from './migrations/020-vulnerabilities.ts';
import * as machines from './migrations/021-machines.ts';
import * as replicas from './migrations/022-replicas.ts';
import * as relocation from './migrations/023-relocation.ts';
import * as backupPlaces from './migrations/024-backup-places.ts';
import * as search from './migrations/025-search.ts';
import * as companySearch from './migrations/026-company-search.ts';
import type { Db } from './schema.ts';

const NEWER = 'it was written by a newer Bolt Panel. Install that version again.';
const NEWER_DATABASE = `The database cannot be opened: ${NEWER} To undo that upgrade instead, run \`panel platform rollback\`.`;

/** A released migration never changes. Add the next number. */
const MIGRATIONS = {
  '001-accounts': accounts,
  '002-hosting': hosting,
  '003-jobs': jobs,
  '004-domains': domains,
  '005-cron': cron,
  '006-ssh': ssh,
  '007-deploys': deploys,
  '008-speed': speed,
  '009-cdn': cdn,
  '010-teams': teams,
  '011-staff': staff,
  '012-billing': billing,
  '013-limits': limits,
  '014-going-live': goingLive,
  '015-moving': moving,
  '016-backups': backups,
  '017-security': security,
  '018-firewall': firewall,
  '019-malware': malware,
  '020-vulnerabilities': vulnerabilities,
  '021-machines': machines,
  '022-replicas': replicas,
  '023-relocation': relocation,
  '024-backup-places': backupPlaces,
  '025-search': search,
  '026-company-search': companySearch,
};

/** The migrator asks for a connection of its own, which a transaction refuses to give. */
function lendingItself(trx: Db): Db {
  const connection = { execute: (work: (db: Db) => Promise<unknown>) => work(trx) };
  return Object.assign(trx.withoutPlugins(), { connection: () => connection });
}

function migratorOf(db: Db): Migrator {
  return new Migrator({
    db: db.isTransaction ? lendingItself(db) : db,
    disableTransactions: db.isTransaction,
    provider: { getMigrations: () => Promise.resolve(MIGRATIONS) },
  });
}

/** For the migration that a backup was taken at. */
export function refuseUnknown(migration: string): void {
  if (!(migration in MIGRATIONS)) throw new Error(`The backup cannot be opened: ${NEWER}`);
}

/** Whether an earlier release has written it, or this one. Throws if a later one has. */
export async function checkSchema(db: Db): Promise<'empty' | 'older' | 'current'> {
  const known = await migratorOf(db).getMigrations();
  if (!known.some(({ executedAt }) => executedAt)) return 'empty';
  const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
  if (rows.some(({ name }) => !(name in MIGRATIONS))) throw new Error(NEWER_DATABASE);
  return known.every(({ executedAt }) => executedAt) ? 'current' : 'older';
}

export async function migrate(db: Db, upTo?: string): Promise<void> {
  if (upTo !== undefined) refuseUnknown(upTo);
  const migrator = migratorOf(db);
  const { error } = await (upTo === undefined
    ? migrator.migrateToLatest()
    : migrator.migrateTo(upTo));
  if (!error) return;
  if (error instanceof DatabaseAwayError) throw error;
  if (messageOf(error).includes('previously executed migration')) throw new Error(NEWER_DATABASE);
  throw new Error(`The database cannot be opened: ${messageOf(error)}`, { cause: error });
}
