import { sql } from 'kysely';
import { NEVER_LIVE } from '../../core/actions/deployments.ts';
import { deploymentsApi, type Deployment } from '../../core/api/deployments.ts';
import { conflict } from '../../core/api/errors.ts';
import { contains, pageOf } from '../db/lists.ts';
import { findRepository, getRepository, planOf } from '../git/repositories.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { refuseIfStorageFull } from '../limits/storage.ts';
import { liveAgent } from '../sites/live.ts';
import { passUpload } from '../uploads.ts';
import { startDeployment } from './job.ts';
import {
  getDeployment,
  presentDeployment,
  previousDeployment,
  releaseOf,
  selectDeployments,
} from './queries.ts';

async function show({ db, caller, target: site }: Call<'site'>, id: number): Promise<Deployment> {
  return presentDeployment(caller, site, await getDeployment(db, site.id, id));
}

export const deploymentHandlers: Handlers<typeof deploymentsApi> = {
  list(input, { db, caller, target: site }) {
    const query = selectDeployments(db, site.id).where(
      contains(input.q, 'commit_hash', sql`lower(message)`),
    );
    return pageOf(query, input, (rows) => rows.map((row) => presentDeployment(caller, site, row)));
  },

  show: ({ deploymentId }, call) => show(call, deploymentId),

  async fromGit({ siteId, ref }, call) {
    const plan = planOf(await getRepository(call.db, siteId));
    await refuseIfStorageFull(call, call.target.bolt_id);
    return show(call, await startDeployment(call, call.target, { source: 'git', plan, ref }));
  },

  async fromUpload(input, call) {
    const plan = planOf(await findRepository(call.db, input.siteId), input);
    await refuseIfStorageFull(call, call.target.bolt_id);
    const upload = await passUpload(call, await liveAgent(call, call.target));
    return show(
      call,
      await startDeployment(call, call.target, {
        source: 'upload',
        plan,
        upload,
        message: input.file,
      }),
    );
  },

  async rollBack({ siteId, deploymentId }, call) {
    const wanted = await (deploymentId
      ? getDeployment(call.db, siteId, deploymentId)
      : previousDeployment(call.db, siteId));
    if (!wanted) throw conflict('There is no earlier deployment to go back to.');
    if (!wanted.is_complete) throw conflict(NEVER_LIVE);
    const { branch, commit_hash, message } = wanted;
    const order = {
      source: 'rollback',
      plan: planOf(wanted),
      release_id: releaseOf(wanted),
      ref: commit_hash ?? undefined,
      branch,
      commit_hash,
      message,
    } as const;
    return show(call, await startDeployment(call, call.target, order));
  },
};
