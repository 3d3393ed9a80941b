import { backupsApi, type BackedUpDatabase } from '../../core/api/backups.ts';
import { invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { SiteOrigin } from '../backups/origin.ts';
import { readerOf } from '../backups/places.ts';
import { databasesIn, storedAs, type BackupRecord } from '../backups/queries.ts';
import { databasesOfBolt, recordsOf, type DatabaseRecord } from '../databases/queries.ts';
import type { Call } from '../http/handler.ts';
import { findSite } from '../sites/queries.ts';
import type { Overwrite } from './order.ts';
import { Planner, reachTarget, refuseIfDisabled, usualDatabase, type Planned } from './plan.ts';

type Wanted = Omit<ParsedInputOf<typeof backupsApi.restore>, 'backupId'>;

function chosenDatabases(
  planner: Planner,
  backup: BackupRecord,
  { only, path, database }: Wanted,
): BackedUpDatabase[] {
  const all = databasesIn(backup);
  if (path !== undefined || only === 'files') {
    if (database !== undefined || only === 'database')
      planner.refuse(path ? 'path' : 'only', 'Restore files or a database, or everything.');
    return [];
  }
  const chosen = all.filter(
    (each) =>
      database === undefined || [each.name, each.dbName].map(nameKey).includes(nameKey(database)),
  );
  if (chosen.length === 0 && (database !== undefined || only === 'database'))
    planner.refuse(
      database ? 'database' : 'only',
      all.length > 0
        ? `The backup's databases are: ${all.map(({ name }) => name).join(', ')}.`
        : 'The backup holds no database.',
    );
  return chosen;
}

/** The database that a dump came from or, once that is deleted, the one of its name that the site has got since. */
export function homeOf(
  { name, dbName }: BackedUpDatabase,
  inBackup: readonly BackedUpDatabase[],
  inBolt: readonly DatabaseRecord[],
  siteId: number,
): DatabaseRecord | undefined {
  const isSuccessor = ({ name_key, db_name, sites }: DatabaseRecord): boolean =>
    name_key === nameKey(name) &&
    sites.some(({ id }) => id === siteId) &&
    !inBackup.some((each) => each.dbName === db_name);
  return inBolt.find(({ db_name }) => db_name === dbName) ?? inBolt.find(isSuccessor);
}

/** In its own site each goes where it came from. Elsewhere a single one takes the place of the site's usual one. */
async function placeDatabases(
  call: Call<'caller'>,
  planner: Planner,
  backup: BackupRecord,
  chosen: readonly BackedUpDatabase[],
): Promise<void> {
  const isOwn = backup.site_id === planner.target.id;
  const inBolt = await recordsOf(call.db, await databasesOfBolt(call.db, planner.target.bolt_id));
  const usual =
    databasesIn(backup).length === 1 ? usualDatabase(planner.databases, planner.found) : undefined;
  for (const source of chosen) {
    const to = isOwn ? homeOf(source, databasesIn(backup), inBolt, backup.site_id) : usual;
    // One that the backup's site uses too must not get another site's address.
    if (to && (isOwn || !to.sites.some(({ id }) => id === backup.site_id)))
      planner.overwriteDatabase(source, to);
    else await planner.createDatabase(source, isOwn ? source.name : planner.target.internal_name);
  }
}

/** Which database the restored or the present wp-config.php is given, where the backup does not say. */
function fallbackOf(
  planner: Planner,
  chosen: readonly BackedUpDatabase[],
  files: boolean,
  isOwn: boolean,
  backup: BackupRecord,
): Overwrite['fallback'] {
  if (isOwn && files) {
    const isGone = ({ dbName }: BackedUpDatabase): boolean =>
      !planner.databases.some(({ db_name }) => db_name === dbName);
    return databasesIn(backup).some(isGone) ? planner.wordpressDatabase?.id : undefined;
  }
  if (isOwn) {
    const hasLostIt =
      !planner.wordpressDatabase && chosen[0]?.dbName === planner.found.wordpress?.databaseName;
    return chosen.length === 1 && hasLostIt ? 'moved' : undefined;
  }
  const usual = usualDatabase(planner.databases, planner.found);
  return files && !usual?.sites.some(({ id }) => id === backup.site_id) ? usual?.id : undefined;
}

/** `undoing` has the databases and settings of a copy that is taken back. */
export async function planRestore(
  call: Call<'caller'>,
  backup: BackupRecord,
  wanted: Wanted,
  undoing?: Pick<Overwrite, 'settings' | 'removeCronjobs' | 'files' | 'keepsHome'> & {
    databases: readonly BackedUpDatabase[];
  },
): Promise<Planned> {
  await storedAs(call, backup);
  if (wanted.siteId === undefined && backup.present_title === null)
    throw invalid({
      siteId: "The backup's site has been deleted. Choose a site to restore it into.",
    });
  const target = await reachTarget(call, wanted.siteId ?? backup.site_id);
  const isOwn = target.id === backup.site_id;
  const source = isOwn ? undefined : await findSite(call.db, backup.site_id);
  if (source) refuseIfDisabled(call, source);
  const planner = await Planner.of(call, target, !isOwn);
  const origin = JSON.parse(backup.origin) as SiteOrigin;
  const chosen = undoing?.databases ?? chosenDatabases(planner, backup, wanted);
  const files = undoing?.files ?? (wanted.only !== 'database' && wanted.database === undefined);
  const [fileBytes, dumpBytes] = [
    files && !wanted.path ? 1024 * (backup.file_size ?? 0) : undefined,
    chosen.length > 0 ? 1024 * (backup.dump_size ?? 0) : 0,
  ];
  const reader = await readerOf(call.db, backup, target.server_id);
  const isRelayed = reader.id !== target.server_id;
  if (isRelayed && reader.status !== 'online')
    planner.refuse(
      'siteId',
      `The backup is kept by ${reader.hostname}, which does not answer, and no other server can reach it.`,
    );
  await placeDatabases(call, planner, backup, chosen);
  if (files && source && databasesIn(backup).length > (origin.cms === 'wordpress' ? 1 : 0))
    planner.warnOfLogins(source);
  await planner.findNewer(() => ({ time: backup.created_at }));
  // From another server all files come, also for one path.
  const fetched = files && isRelayed ? 1024 * (backup.file_size ?? 0) : fileBytes;
  planner.checkDisk('siteId', fetched ?? 0, dumpBytes, isRelayed);
  // A site may always have its own backup again, however full its Bolt is.
  if (!isOwn)
    await Promise.all([
      planner.moveFrom(origin),
      planner.checkStorage('siteId', fileBytes, dumpBytes),
    ]);
  const cms = files && !wanted.path && !isOwn ? { cms: origin.cms } : undefined;
  return planner.finish({
    from: { backupId: backup.id },
    origin: origin.key,
    files,
    path: wanted.path,
    keepsHome: undoing?.keepsHome,
    fallback: fallbackOf(planner, chosen, files, isOwn, backup),
    settings: undoing?.settings ?? cms,
    removeCronjobs: undoing?.removeCronjobs,
    skipBackup: wanted.skipBackup,
  });
}
