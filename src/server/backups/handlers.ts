import { sql } from 'kysely';
import { backupsApi } from '../../core/api/backups.ts';
import { internalStem } from '../../core/rules/names.ts';
import { visibleTo } from '../access/scope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';
import { startedJob } from '../jobs/enqueue.ts';
import { enqueueOverwrite, restoreJob } from '../overwrite/jobs.ts';
import { planRestore } from '../overwrite/plan-restore.ts';
import { agentFor } from '../servers/agent-client.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { backupJob, enqueueBackup } from './backup-job.ts';
import { readerOf } from './places.ts';
import { BACKUP_PLACE, presentBackup, selectBackups, storedAs } from './queries.ts';

export const backupHandlers: Handlers<typeof backupsApi> = {
  list(input, { db, caller }) {
    let query = selectBackups(db)
      .where(visibleTo(caller, 'site.logs', BACKUP_PLACE))
      .where(
        contains(
          input.q,
          sql`lower(backups.site_title)`,
          sql`lower(backups.note)`,
          'sites.title_key',
          sql`replace(backups.created_at, 'T', ' ')`,
          'backups.kind',
        ),
      )
      .orderBy('backups.created_at', 'desc')
      .orderBy('backups.id', 'desc');
    if (input.boltId) query = query.where('backups.bolt_id', '=', input.boltId);
    if (input.siteId) query = query.where('backups.site_id', '=', input.siteId);
    if (input.jobId) query = query.where('backups.job_id', '=', input.jobId);
    return pageOf(query, input, (rows) => rows.map((backup) => presentBackup(caller, backup)));
  },

  show: (_input, { caller, target }) => presentBackup(caller, target),

  async create({ note }, call) {
    refuseIfDeleted(call.target);
    return startedJob(call, await enqueueBackup(call, backupJob, call.target, note));
  },

  async download(_input, call) {
    const backup = call.target;
    const agent = agentFor(call, await readerOf(call.db, backup));
    return {
      name: `${internalStem(backup.site_title)}-${backup.created_at.slice(0, 19).replace(/[T:]/g, '-')}.tar.gz`,
      bytes: await agent.stream(
        'downloadBackup',
        await storedAs(call, backup),
        '',
        call.http.signal,
      ),
    };
  },

  validateRestore: async (input, call) => (await planRestore(call, call.target, input)).shown,

  async restore(input, call) {
    const planned = await planRestore(call, call.target, input);
    const title = `Restore backup ${call.target.id} into ${planned.target.title}`;
    return startedJob(call, await enqueueOverwrite(call, restoreJob, title, planned));
  },
};
