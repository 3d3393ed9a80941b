import { whyNotCancelable, whyNotRetryable } from '../../core/actions/jobs.ts';
import { conflict } from '../../core/api/errors.ts';
import type { jobsApi } from '../../core/api/jobs.ts';
import { visibleTo } from '../access/scope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';
import { cancelJobs, freshSteps, startedJob } from './enqueue.ts';
import { getJob, JOB_PLACE, presentJob, selectJobs, stepsOf, UNFINISHED } from './queries.ts';

export const jobHandlers: Handlers<typeof jobsApi> = {
  list(input, { db, caller }) {
    let query = selectJobs(db)
      .where(visibleTo(caller, 'job.read', JOB_PLACE))
      .where(contains(input.q, 'title_key'))
      .orderBy('jobs.id', 'desc');
    if (input.status)
      query = query.where(
        'jobs.status',
        'in',
        input.status === 'unfinished' ? UNFINISHED : [input.status],
      );
    if (input.kind) query = query.where('kind', '=', input.kind);
    if (input.boltId) query = query.where('bolt_id', '=', input.boltId);
    if (input.siteId) query = query.where('site_id', '=', input.siteId);
    return pageOf(query, input, (rows) => rows.map((job) => presentJob(caller, job)));
  },

  async show({ jobId }, { db, caller, target }) {
    const lines = db.selectFrom('job_logs').select(['created_at as at', 'line', 'step']);
    const log = await lines.where('job_id', '=', jobId).orderBy('id').execute();
    return { ...presentJob(caller, target), log };
  },

  async cancel({ jobId }, call) {
    const obstacle = whyNotCancelable(presentJob(call.caller, call.target));
    if (obstacle) throw conflict(obstacle);
    await cancelJobs(call, 'id', jobId);
    return presentJob(call.caller, await getJob(call.db, jobId));
  },

  async retry({ jobId }, call) {
    const obstacle = whyNotRetryable(call.target);
    if (obstacle) throw conflict(obstacle);
    await call.db
      .updateTable('jobs')
      .set({
        status: 'pending',
        steps: freshSteps(stepsOf(call.target)),
        error: null,
        cancel_requested: 0,
        crashes: 0,
        request_id: call.trace?.requestId,
        finished_at: null,
      })
      .where('id', '=', jobId)
      .where('status', '=', call.target.status)
      .execute();
    return startedJob(call, jobId);
  },
};
