import {
  createCronjob,
  cronjobSubject,
  deleteCronjob,
  disableCronjob,
  editCronjob,
  enableCronjob,
  runCronjob,
} from '../../src/core/actions/cronjobs.ts';
import { performAction } from '../../src/core/actions/perform.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { cronjobsApi, type CronRun } from '../../src/core/api/cronjobs.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { cronSchedule } from '../../src/core/rules/cron.ts';
import { printable } from '../../src/core/rules/text.ts';
import { cronjobsView, cronRunsView } from '../../src/core/views/cronjobs.ts';
import { actionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command, CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { printOutcome, TIMEOUT_FLAG, timeoutSignal } from '../output/outcome.ts';
import { OUTPUT_FLAGS, printRows, wantsData } from '../output/print.ts';

const CRONJOB = subjectParameters(cronjobSubject, true);

async function run(context: CommandContext): Promise<number> {
  const signal = timeoutSignal(context.given);
  const { client } = await context.session();
  const outcome = await performAction(
    client,
    runCronjob,
    await resolveTarget(context, cronjobSubject),
    {},
    { signal },
  );
  const { output } = outcome.result as CronRun;
  if (!wantsData(context)) context.io.stdout.write(output.split('\n').map(printable).join('\n'));
  return printOutcome(context, outcome);
}

async function history(context: CommandContext): Promise<void> {
  const { client } = await context.session();
  const { id: cronjobId } = await resolveTarget(context, cronjobSubject);
  await printRows(
    context,
    { view: cronRunsView },
    await listAll(client, cronjobsApi.history, { cronjobId }),
  );
}

export const commands: Command[] = [
  listCommand({
    name: 'cron list',
    operation: cronjobsApi.list,
    view: cronjobsView,
    within: [siteSubject],
  }),
  showCommand('cron show', cronjobSubject, cronjobsView),
  actionCommand(createCronjob, {
    existing: async (client, { command, schedule }, site) =>
      (await listAll(client, cronjobsApi.list, { siteId: site.id })).find(
        (job) =>
          job.command === String(command).trim() &&
          job.schedule === cronSchedule.safeParse(schedule).data,
      ),
  }),
  updateCommand('Change a cronjob', [editCronjob]),
  actionCommand(enableCronjob),
  actionCommand(disableCronjob),
  {
    name: 'cron run',
    summary: 'Run a cronjob now and print its output; exits 1 if it fails',
    parameters: [...CRONJOB, TIMEOUT_FLAG, ...OUTPUT_FLAGS],
    examples: ['panel cron run 12'],
    run,
  },
  {
    name: 'cron history',
    summary: cronjobsApi.history.summary,
    parameters: [...CRONJOB, ...OUTPUT_FLAGS],
    examples: ['panel cron history 12 --json'],
    run: history,
  },
  {
    ...actionCommand(deleteCronjob, { confirmation: 'typed' }),
    examples: ['panel cron delete 12 --confirm DELETE'],
  },
];
