import { copiesApi } from '../../core/api/copies.ts';
import { conflict } from '../../core/api/errors.ts';
import { actorOf } from '../audit/record.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';
import { startedJob } from '../jobs/enqueue.ts';
import { copyJob, enqueueOverwrite, restoreJob } from '../overwrite/jobs.ts';
import { timestamp } from '../services.ts';
import { planCopy } from './plan.ts';
import { getCopy, presentCopy, selectCopies } from './queries.ts';
import { planUndo } from './undo.ts';

export const copyHandlers: Handlers<typeof copiesApi> = {
  validate: async (input, call) => (await planCopy(call, input)).shown,

  async start(input, call) {
    const planned = await planCopy(call, input);
    const [source, target] = [call.target, planned.target];
    const jobId = await call.db.transaction().execute(async (db) => {
      const job_id = await enqueueOverwrite(
        { ...call, db },
        copyJob,
        `Copy ${source.title} to ${target.title}`,
        planned,
      );
      const ends = {
        source_id: source.id,
        source_title: source.title,
        target_id: target.id,
        target_title: target.title,
      };
      await db
        .insertInto('site_copies')
        .values({ job_id, ...ends, started_by: actorOf(call.caller), created_at: timestamp(call) })
        .execute();
      return job_id;
    });
    await startedJob(call, jobId);
    return presentCopy(call.caller, await getCopy(call.db, source.id, jobId));
  },

  async latest({ siteId }, { db, caller }) {
    const copy = await selectCopies(db, siteId).limit(1).executeTakeFirst();
    return copy ? presentCopy(caller, copy) : null;
  },

  show: async ({ siteId, jobId }, { db, caller }) =>
    presentCopy(caller, await getCopy(db, siteId, jobId)),

  history: (input, { db, caller }) =>
    pageOf(
      selectCopies(db, input.siteId).where(contains(input.q, 'jobs.title_key')),
      input,
      (rows) => rows.map((copy) => presentCopy(caller, copy)),
    ),

  validateUndo: async ({ siteId, jobId, skipBackup }, call) =>
    (await planUndo(call, await getCopy(call.db, siteId, jobId), skipBackup)).shown,

  async undo({ siteId, jobId, skipBackup }, call) {
    const copy = await getCopy(call.db, siteId, jobId);
    const planned = await planUndo(call, copy, skipBackup);
    const undoJob = await call.db.transaction().execute(async (db) => {
      // Takes the row's lock, so of two undos at once one goes on.
      const unchanged = db
        .updateTable('site_copies')
        .set({ id: copy.id })
        .where('id', '=', copy.id)
        .where('undo_job_id', 'is not distinct from', copy.undo_job_id);
      if (!(await unchanged.returning('id').executeTakeFirst()))
        throw conflict('This copy is being undone already.');
      const undo_job_id = await enqueueOverwrite(
        { ...call, db },
        restoreJob,
        `Undo the copy of ${copy.source_title} to ${copy.target_title}`,
        planned,
      );
      await db.updateTable('site_copies').set({ undo_job_id }).where('id', '=', copy.id).execute();
      return undo_job_id;
    });
    return startedJob(call, undoJob);
  },
};
