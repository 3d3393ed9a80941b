import { existsSync } from 'node:fs';
import { checkSchema } from '../../server/db/migrate.ts';
import { openDatabase } from '../../server/db/open.ts';
import { QUIET } from '../../system/log.ts';
import type { Lifetime } from '../lifetime.ts';
import { databaseOf } from '../parts.ts';
import type { ServerStarted } from '../server-messages.ts';
import type { Settings } from '../settings.ts';
import { claimDataFolder, startServerPart } from '../start-parts.ts';

/** Throws for a database that a service could not start on: a newer one, or one that is away. */
export async function schemaOf(settings: Settings): ReturnType<typeof checkSchema> {
  const place = databaseOf(settings);
  if (!settings.databaseUrl && !existsSync(place)) return 'empty';
  const db = await openDatabase(place, QUIET);
  return checkSchema(db).finally(() => db.destroy());
}

/** Runs the server once from here, since a service would show the first admin's password only to the journal. */
export async function startOnce(settings: Settings, dist: string): Promise<ServerStarted> {
  const endings: (() => Promise<unknown>)[] = [];
  const lifetime: Lifetime = {
    signal: new AbortController().signal,
    onEnd: (ending) => endings.unshift(ending),
  };
  try {
    await claimDataFolder(lifetime, settings, ['server']);
    return await startServerPart(lifetime, settings, dist);
  } finally {
    for (const ending of endings) await ending();
  }
}
