import { planErrors } from '../../core/actions/overwrite.ts';
import { invalid } from '../../core/api/errors.ts';
import { COPY_JOB, RESTORE_JOB } from '../../core/api/jobs.ts';
import { HOUR } from '../../core/rules/dates.ts';
import type { JobDefinition } from '../jobs/definition.ts';
import { enqueueJob } from '../jobs/enqueue.ts';
import type { Services } from '../services.ts';
import { getSite, sitePlace } from '../sites/queries.ts';
import type { Overwrite } from './order.ts';
import type { Planned } from './plan.ts';
import { findNewestBackup, giveUpRecovery } from './recovery.ts';
import {
  applySettings,
  backUpTarget,
  prepareDatabases,
  replace,
  stageFiles,
  takeBack,
  type OverwriteJob,
} from './steps.ts';

const timeout = 12 * HOUR;

const PREPARE = { label: 'Prepare the databases', run: prepareDatabases };
const FETCH = { label: 'Fetch the files', run: stageFiles };
const RESTORE = { label: 'Restore the databases, and put the files in place', run: replace };
const BACK_UP = {
  label: 'Back up the site as it is',
  run: (job: OverwriteJob) =>
    backUpTarget(job, 'before_restore', `Before backup ${job.input.from?.backupId} was restored`),
};

async function backUpBeforeCopy(job: OverwriteJob): Promise<void> {
  const source = await getSite(job.db, job.input.from?.siteId ?? 0);
  await backUpTarget(job, 'before_copy', `Before ${source.title} was copied here`);
}

export const copyJob: JobDefinition<Overwrite> = {
  kind: COPY_JOB,
  timeout,
  steps: [
    PREPARE,
    { label: 'Copy the files', run: stageFiles },
    { label: 'Back up the target', run: backUpBeforeCopy },
    { label: 'Apply the settings', run: applySettings },
    { label: 'Copy the database, and put the files in place', run: replace },
  ],
  cleanUp: takeBack,
};

export const restoreJob: JobDefinition<Overwrite> = {
  kind: RESTORE_JOB,
  timeout,
  steps: [PREPARE, FETCH, BACK_UP, { label: 'Apply the settings', run: applySettings }, RESTORE],
  cleanUp: takeBack,
};

/** For a platform that has been restored onto an empty machine. */
export const recoverJob: JobDefinition<Overwrite> = {
  kind: 'recover-site',
  timeout,
  steps: [{ label: 'Find the newest backup', run: findNewestBackup }, PREPARE, FETCH, RESTORE],
  cleanUp: giveUpRecovery,
};

/** Throws the plan's problems, if it has any. */
export async function enqueueOverwrite(
  services: Services,
  definition: JobDefinition<Overwrite>,
  title: string,
  { shown, target, order, locks }: Planned,
): Promise<number> {
  if (!shown.valid) throw invalid(planErrors(shown));
  return enqueueJob(services, definition, {
    title,
    input: order,
    place: sitePlace(target),
    serverId: target.server_id,
    locks,
  });
}
