import type { BackupKind } from '../../core/api/backups.ts';
import { notFound } from '../../core/api/errors.ts';
import { HOUR } from '../../core/rules/dates.ts';
import { backUpFirst } from '../backups/take.ts';
import type { JobContext, JobDefinition } from '../jobs/definition.ts';
import { enqueueOnce } from '../jobs/enqueue.ts';
import type { Services } from '../services.ts';
import { eraseDatabase } from './erase.ts';
import {
  databasePlace,
  findDatabase,
  findDatabaseRecord,
  usersOf,
  type DatabaseRecord,
} from './queries.ts';

type Job<More = unknown> = JobContext<{ databaseId: number; skipBackup?: boolean } & More>;

/** A database is backed up with a site that uses it. One that is empty has nothing to lose. */
function backUpStep(kind: BackupKind): JobDefinition<Job['input']>['steps'][number] {
  return {
    label: 'Back up a site that uses it',
    async run(job) {
      const database = await findDatabaseRecord(job.db, job.input.databaseId);
      const [site] = database?.sites ?? [];
      if (!database || !site || !job.server.was_ready) return;
      const sizes = await job.agent.call('databaseSizes', { names: [database.db_name] });
      if (sizes[database.db_name])
        await backUpFirst(job, site.id, kind, { note: `Of the database ${database.name}` });
    },
  };
}

interface Import {
  readonly upload: string;
  readonly replace: boolean;
  readonly skipBackup: boolean;
}

export const deleteDatabaseJob: JobDefinition<Job['input']> = {
  kind: 'delete-database',
  timeout: 12 * HOUR,
  removes: true,
  steps: [
    backUpStep('before_deletion'),
    {
      label: 'Drop the database and its user',
      async run(job) {
        const database = await findDatabase(job.db, job.input.databaseId);
        if (database) await eraseDatabase(job, database);
      },
    },
  ],
};

async function runDump(job: Job<Import>): Promise<void> {
  const { databaseId, upload, replace } = job.input;
  const database = await findDatabase(job.db, databaseId);
  if (!database) throw notFound('Database');
  const input = {
    name: database.db_name,
    upload,
    replace,
    siteIds: await usersOf(job.db, databaseId),
  };
  await job.agent.call('importDatabase', input, job.signal, job.report);
}

export const importJob: JobDefinition<Job<Import>['input']> = {
  kind: 'import-database',
  timeout: 6 * HOUR,
  steps: [backUpStep('before_import'), { label: 'Take a snapshot and run the dump', run: runDump }],
  async cleanUp(job) {
    const name = (await findDatabase(job.db, job.input.databaseId))?.db_name;
    if (name) await job.agent.call('endImport', { name, upload: job.input.upload });
  },
};

/** It waits for the deploys and other work of the sites that use the database. */
export function enqueueOnDatabase<More>(
  services: Services,
  definition: JobDefinition<Job<More>['input']>,
  database: DatabaseRecord,
  title: string,
  more: More,
): Promise<number> {
  return enqueueOnce(services, definition, {
    title,
    input: { databaseId: database.id, ...more },
    place: databasePlace(database),
    serverId: database.server_id,
    locks: database.sites.map(({ id }) => id),
  });
}
