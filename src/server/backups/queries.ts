import { sql } from 'kysely';
import type { BackedUpDatabase, Backup } from '../../core/api/backups.ts';
import { conflict } from '../../core/api/errors.ts';
import { FAILED_BACKUP } from '../../core/rules/backups.ts';
import type { StoredBackup } from '../../host/backups.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt, placeOfSitePart } from '../access/scope.ts';
import type { Db } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';
import { siteIds } from '../sites/queries.ts';
import { repositoryOf } from './repositories.ts';

export const BACKUP_PLACE = {
  customer: 'bolts.customer_id',
  bolt: 'backups.bolt_id',
  site: 'backups.site_id',
};

/** For a query of `servers`. */
export const BACKUP_COUNT = sql`(select count(*) from backups where backups.server_id = servers.id and snapshot is not null)`;
export const LOST_SITES = sql`(select count(*) from sites join bolts on bolts.id = sites.bolt_id where bolts.server_id = servers.id and lost_at is not null)`;

export function selectBackups(db: Db) {
  return db
    .selectFrom('backups')
    .innerJoin('bolts', 'bolts.id', 'backups.bolt_id')
    .leftJoin('sites', 'sites.id', 'backups.site_id')
    .selectAll('backups')
    .select([
      'bolts.customer_id',
      'bolts.server_id as bolt_server_id',
      'sites.title as present_title',
    ]);
}

export type BackupRecord = Awaited<ReturnType<ReturnType<typeof selectBackups>['execute']>>[number];

export function findBackup(db: Db, id: number): Promise<BackupRecord | undefined> {
  return selectBackups(db).where('backups.id', '=', id).executeTakeFirst();
}

export function databasesIn(backup: Pick<BackupRecord, 'databases'>): BackedUpDatabase[] {
  return JSON.parse(backup.databases) as BackedUpDatabase[];
}

export async function storedAs(services: Services, backup: BackupRecord): Promise<StoredBackup> {
  if (backup.snapshot === null) throw conflict(FAILED_BACKUP);
  return { repository: await repositoryOf(services, backup.bolt_id), snapshot: backup.snapshot };
}

export function presentBackup(caller: Caller, backup: BackupRecord): Backup {
  return {
    id: backup.id,
    status: backup.snapshot === null ? 'failed' : 'completed',
    kind: backup.kind,
    note: backup.note,
    problem: backup.problem,
    boltId: backup.bolt_id,
    environmentId: backup.site_id,
    siteTitle: backup.present_title ?? backup.site_title,
    siteExists: backup.present_title !== null,
    databases: databasesIn(backup),
    size: backup.file_size === null ? null : 1024 * (backup.file_size + (backup.dump_size ?? 0)),
    jobId: backup.job_id,
    createdAt: backup.created_at,
    expiresAt: backup.expires_at,
    permissions: permissionsAt(caller, placeOfSitePart(backup)),
  };
}

/** More would only flood the alerts. */
const LISTED = 10_000;

export function sitesToBackUp(db: Db) {
  return siteIds(db)
    .select([
      'sites.bolt_id',
      'sites.title',
      'sites.internal_name',
      'sites.backed_up_at',
      'sites.backup_problem',
      'bolts.customer_id',
    ])
    .where('sites.deleted_at', 'is', null)
    .limit(LISTED);
}

/** From now on its backups are taken and expire as usual. */
export async function markRecovered(db: Db, siteId: number): Promise<void> {
  await db
    .updateTable('sites')
    .set({ lost_at: null, backup_problem: null })
    .where('id', '=', siteId)
    .where('lost_at', 'is not', null)
    .execute();
}

/** A site's newest stays, however old, for as long as the site does. A Bolt that awaits its recovery loses none. */
export function expired(services: Services) {
  return selectBackups(services.db)
    .where('backups.expires_at', '<', timestamp(services))
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('sites as lost')
            .select('lost.id')
            .whereRef('lost.bolt_id', '=', 'backups.bolt_id')
            .where('lost.lost_at', 'is not', null),
        ),
      ),
    )
    .where(({ eb, or }) =>
      or([
        eb('sites.id', 'is', null),
        eb('backups.snapshot', 'is', null),
        eb('backups.created_at', '<', eb.ref('sites.backed_up_at')),
      ]),
    );
}
