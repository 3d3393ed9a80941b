import { copiesApi, COPY_PARTS } from '../../core/api/copies.ts';
import { invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import {
  NEEDS_A_DATABASE,
  NO_MULTISITE,
  NOT_ONTO_ITSELF,
  NOTHING_CHOSEN,
} from '../../core/rules/overwrite.ts';
import { countOf, nameKey } from '../../core/rules/text.ts';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import { originOf } from '../backups/origin.ts';
import {
  databasesOfBolt,
  databasesOfSite,
  recordsOf,
  type DatabaseRecord,
} from '../databases/queries.ts';
import { withFreshSizes } from '../databases/sizes.ts';
import type { Call } from '../http/handler.ts';
import type { Overwrite } from '../overwrite/order.ts';
import {
  inspect,
  type Inspection,
  type Planned,
  Planner,
  reachTarget,
  refuseIfDisabled,
  usualDatabase,
  type WordpressTables,
  type Yardstick,
} from '../overwrite/plan.ts';
import { agentFor } from '../servers/agent-client.ts';
import { type SiteRecord } from '../sites/queries.ts';
import { copiedCronjobs, copiedSettings } from './settings.ts';

type Wanted = ParsedInputOf<typeof copiesApi.start>;

async function sourceDatabase(
  call: Call<'site'>,
  planner: Planner,
  found: Inspection,
  wanted: Wanted,
): Promise<DatabaseRecord | undefined> {
  const all = await recordsOf(call.db, await databasesOfSite(call.db, call.target.id));
  const chosen = wanted.sourceDatabaseId
    ? all.find(({ id }) => id === wanted.sourceDatabaseId)
    : usualDatabase(all, found);
  if (chosen) return (await withFreshSizes(call, [chosen]))[0];
  const message = wanted.newDatabase
    ? 'A new database needs a source database.'
    : 'Choose a source database.';
  planner.refuse(
    'sourceDatabaseId',
    all.length === 0
      ? `${message} ${call.target.title} uses none.`
      : `${message} ${call.target.title} uses: ${all.map(({ name }) => name).join(', ')}.`,
  );
  return undefined;
}

/** Gives the database that is overwritten, if it is no new one. */
async function placeDatabase(
  call: Call<'site'>,
  planner: Planner,
  from: DatabaseRecord,
  { targetDatabaseId, newDatabase }: Wanted,
): Promise<DatabaseRecord | undefined> {
  const { target, databases, found } = planner;
  const source = { name: from.name, dbName: from.db_name };
  if (newDatabase !== undefined || (!targetDatabaseId && databases.length === 0)) {
    if (targetDatabaseId)
      planner.refuse('newDatabase', 'Choose an existing database or a new one, not both.');
    if (
      (await databasesOfBolt(call.db, target.bolt_id)).some(
        ({ name_key }) => name_key === nameKey(newDatabase ?? ''),
      )
    )
      planner.refuse('newDatabase', "The target's Bolt already has a database of that name.");
    return void (await planner.createDatabase(source, newDatabase ?? target.internal_name));
  }
  const to = targetDatabaseId
    ? databases.find(({ id }) => id === targetDatabaseId)
    : usualDatabase(databases, found);
  if (from.id === (targetDatabaseId ?? to?.id))
    planner.refuse('targetDatabaseId', 'The source and destination databases must differ.');
  else if (to) planner.overwriteDatabase(source, to, call.target.id);
  else
    planner.refuse(
      'targetDatabaseId',
      `Choose a destination database, or a new one. ${target.title} uses: ${databases.map(({ name }) => name).join(', ') || 'none'}.`,
    );
  return to;
}

/** Says which database the target's wp-config.php is given, and refuses a mix that could not work. */
function matchWordpress(
  planner: Planner,
  source: SiteRecord,
  { wordpress }: Inspection,
  files: boolean,
  copied: DatabaseRecord | undefined,
  to: DatabaseRecord | undefined,
): Overwrite['fallback'] {
  const present = planner.found.wordpress;
  if (wordpress?.multisite || present?.multisite) planner.refuse('targetId', NO_MULTISITE);
  if (!wordpress) return undefined;
  const isItsDatabase =
    copied !== undefined && [undefined, copied.db_name].includes(wordpress.databaseName);
  if (present && files !== isItsDatabase && present.tablePrefix !== wordpress.tablePrefix)
    planner.refuse(
      files ? 'database' : 'files',
      `The two sites name their tables differently (${wordpress.tablePrefix} and ${present.tablePrefix}). Copy the files and the database together.`,
    );
  if (isItsDatabase)
    return files || (present && (!to || to !== planner.wordpressDatabase)) ? 'moved' : undefined;
  if (!files) return undefined;
  const own = usualDatabase(planner.databases, planner.found);
  if (!own || own.sites.some(({ id }) => id === source.id))
    planner.refuse('database', NEEDS_A_DATABASE);
  return own?.id;
}

/** What the source, on another machine, has under the ids of the target's last changed rows. */
async function counterparts(
  call: Call<'site'>,
  target: SiteRecord,
  own: WordpressTables,
  theirs: WordpressTables,
): Promise<Yardstick> {
  const read = (
    { server_id }: SiteRecord,
    input: AgentInput<'readItems'>,
  ): Promise<AgentOutput<'readItems'>> =>
    agentFor(call, { id: server_id }).call('readItems', input, call.http.signal);
  const ids = (await read(target, own)).map((items) => items.map(({ id }) => id));
  return { items: await read(call.target, { ...theirs, ids }) };
}

export async function planCopy(call: Call<'site'>, wanted: Wanted): Promise<Planned> {
  const source = call.target;
  const parts = COPY_PARTS.filter((part) => wanted[part]);
  const { files } = wanted;
  if (wanted.targetId === source.id) throw invalid({ targetId: NOT_ONTO_ITSELF });
  refuseIfDisabled(call, source);
  const planner = await Planner.of(call, await reachTarget(call, wanted.targetId), files);
  const found = await inspect(call, source, files);
  if (parts.length === 0) planner.refuse('files', NOTHING_CHOSEN);
  const isRelayed = planner.target.server_id !== source.server_id;
  const copied = wanted.database ? await sourceDatabase(call, planner, found, wanted) : undefined;
  const to = copied && (await placeDatabase(call, planner, copied, wanted));
  const fallback =
    files || wanted.database
      ? matchWordpress(planner, source, found, files, copied, to)
      : undefined;
  const isElsewhere = ({ db_name }: { db_name: string }): boolean =>
    db_name !== found.wordpress?.databaseName;
  if (files && (await databasesOfSite(call.db, source.id)).some(isElsewhere))
    planner.warnOfLogins(source);

  const origin = originOf(call, source);
  const home = found.wordpress?.home;
  await planner.moveFrom({
    ...origin,
    urls: [...origin.urls, ...(home ? [new URL(home).origin] : [])],
  });
  await planner.findNewer((name, own) => {
    const theirs = { name, tablePrefix: found.wordpress?.tablePrefix ?? 'wp_' };
    return isRelayed ? counterparts(call, planner.target, own, theirs) : theirs;
  });
  const databaseBytes = 1024 * (copied?.size ?? 0);
  planner.checkDisk('targetId', found.fileBytes, databaseBytes, isRelayed);
  await planner.checkStorage('targetId', files ? found.fileBytes : undefined, databaseBytes);

  const addCronjobs = wanted.cron ? await copiedCronjobs(call, planner) : [];
  const settings = copiedSettings(call, planner, wanted);
  const changed = [
    wanted.php && 'PHP settings',
    settings.cache_mode && 'cache mode',
    addCronjobs.length > 0 && `${countOf(addCronjobs.length, 'new cronjob')}, disabled`,
  ];
  return planner.finish(
    {
      from: { siteId: source.id },
      origin: origin.key,
      files,
      fallback,
      settings,
      addCronjobs,
      parts,
      skipBackup: wanted.skipBackup,
    },
    changed.filter((text) => typeof text === 'string'),
  );
}
