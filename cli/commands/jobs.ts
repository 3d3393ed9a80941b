import { cancelJob, jobSubject, retryJob } from '../../src/core/actions/jobs.ts';
import { JobFailedError, unfinishedText } from '../../src/core/actions/perform.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { hasEnded, jobsApi } from '../../src/core/api/jobs.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { formatDateTime } from '../../src/core/rules/dates.ts';
import { jobsView } from '../../src/core/views/jobs.ts';
import { statusOf } from '../../src/core/views/status.ts';
import { actionCommand } from '../builders/action-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import { EXIT, type Command, type CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { TIMEOUT_FLAG, timeoutSignal } from '../output/outcome.ts';
import { OUTPUT_FLAGS, printData, printFacts, printRow, tell, wantsData } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';

async function show(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const job = await client.call(jobsApi.show, {
    jobId: (await resolveTarget(context, jobSubject)).id,
  });
  await printRow(context, { view: jobsView }, job);
  if (wantsData(context)) return;
  context.io.stdout.write('\n');
  await printFacts(context.io, [
    ...(job.requestId ? [{ label: 'Request', value: job.requestId }] : []),
    ...job.steps.map(({ label, status }) => ({ label: statusOf(status).word, value: label })),
    ...job.log.map(({ at, line }) => ({ label: formatDateTime(at), value: line })),
  ]);
}

async function wait(context: CommandContext): Promise<number> {
  const signal = timeoutSignal(context.given);
  const { client } = await context.session();
  const { id } = await resolveTarget(context, jobSubject);
  // Asked to wait, it also waits for a server; only --timeout gives up.
  let toldObstacle = false;
  const job = await withProgress(context.io, (showSteps) =>
    watchJob(client, id, {
      signal,
      outwaitServer: true,
      onProgress(latest) {
        if (latest.waitingForServer && !toldObstacle) tell(context.io, unfinishedText(latest));
        toldObstacle = latest.waitingForServer !== null;
        showSteps(latest);
      },
    }),
  );
  if (wantsData(context)) await printData(context, job);
  if (hasEnded(job) && job.status !== 'completed') throw new JobFailedError(job);
  tell(context.io, `Job ${job.id} (${job.title}) is ${statusOf(job.status).word}.`);
  return hasEnded(job) ? 0 : EXIT.pending;
}

const JOB = subjectParameters(jobSubject, true);

export const commands: Command[] = [
  listCommand({
    name: 'jobs list',
    operation: jobsApi.list,
    view: jobsView,
    within: [boltSubject, siteSubject],
  }),
  {
    name: 'jobs show',
    summary: jobsApi.show.summary,
    parameters: [...JOB, ...OUTPUT_FLAGS],
    examples: ['panel jobs show 12'],
    run: show,
  },
  {
    name: 'jobs wait',
    summary: 'Wait until a job has ended; exits 1 if it failed',
    parameters: [...JOB, TIMEOUT_FLAG, ...OUTPUT_FLAGS],
    examples: ['panel jobs wait 12 --timeout 300'],
    run: wait,
  },
  actionCommand(cancelJob, { confirmation: 'yes' }),
  actionCommand(retryJob),
];
