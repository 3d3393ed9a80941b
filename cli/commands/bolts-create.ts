import type { Field } from '../../src/core/actions/action.ts';
import { WORDPRESS_FIELDS } from '../../src/core/actions/wordpress.ts';
import { boltsApi, type Bolt } from '../../src/core/api/bolts.ts';
import { invalid } from '../../src/core/api/errors.ts';
import { jobsApi } from '../../src/core/api/jobs.ts';
import { boltFlow } from '../../src/core/flows/bolt/flow.ts';
import type { BoltAnswers, BoltWizardState } from '../../src/core/flows/bolt/state.ts';
import {
  CUSTOMER_FIELD,
  DEDICATED_FIELD,
  NAME_FIELD,
  PERIOD_FIELD,
} from '../../src/core/flows/bolt/steps.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import { checkoutText, payFacts } from '../../src/core/rules/billing.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { IF_NOT_EXISTS, reportExisting } from '../builders/action-command.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { fieldParameters, readField } from '../input/fields.ts';
import { printOutcome, printStartedJob, timeoutSignal, WAIT_FLAGS } from '../output/outcome.ts';
import { OUTPUT_FLAGS } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';

const FLAG_FIELDS: readonly Field[] = [
  { name: 'plan', label: 'The plan', hint: 'See `panel plans list`', kind: 'text', optional: true },
  { ...PERIOD_FIELD, initial: 'month' },
  {
    name: 'location',
    label: 'The location',
    hint: 'See `panel locations list`',
    kind: 'text',
    optional: true,
  },
  DEDICATED_FIELD,
  CUSTOMER_FIELD,
  ...WORDPRESS_FIELDS,
];

async function readAnswers(context: CommandContext): Promise<Partial<BoltAnswers>> {
  const { wordpress, site } = context.given;
  if (wordpress && site === false)
    throw new UsageError('--wordpress needs a site; leave out --no-site.');
  const install = wordpress ? 'wordpress' : site === false ? 'none' : 'empty';
  const answers: Record<string, unknown> = {
    install,
    name: await readField(context, NAME_FIELD, true),
  };
  for (const field of FLAG_FIELDS) {
    const value = await readField(context, field);
    if (value !== undefined) answers[field.name] = value;
  }
  return answers;
}

async function findExisting(
  context: CommandContext,
  answers: Partial<BoltAnswers>,
): Promise<Bolt | undefined> {
  const { client, user } = await context.session();
  const customerId = answers.customerId ?? user?.account_id;
  return (await client.call(boltsApi.list, { name: answers.name, customerId })).rows[0];
}

/** Drives the same wizard as the web and the TUI, with every answer given at the start. */
async function runWizard(
  context: CommandContext,
  answers: Partial<BoltAnswers>,
): Promise<BoltWizardState> {
  const { client } = await context.session();
  const runner = new FlowRunner(boltFlow, { client, drafts: false });
  const timeout = timeoutSignal(context.given);
  const stopIfDue = (): void => {
    if (runner.getState().created && (context.given.wait === false || timeout?.aborted))
      runner.stop();
  };
  timeout?.addEventListener('abort', stopIfDue);
  return withProgress(context.io, async (onProgress) => {
    runner.subscribe(() => {
      const { job, checkout } = runner.getState();
      if (checkout?.status === 'open') runner.stop();
      if (job) onProgress(job);
      stopIfDue();
    });
    await runner.open();
    await runner.send({ type: 'answer', answers });
    for (let state = runner.getState(); ; state = runner.getState()) {
      if (state.failure !== undefined) throw new Error(state.failure);
      if (Object.keys(state.errors).length > 0) throw invalid(state.errors);
      if (state.created ?? state.checkout) return state;
      await runner.send({ type: 'next' });
    }
  });
}

async function createBolt(context: CommandContext): Promise<number> {
  const answers = await readAnswers(context);
  const existing = context.given.ifNotExists && (await findExisting(context, answers));
  if (existing) return reportExisting(context, existing);
  const { created, facts, job, checkout, ...state } = await runWizard(context, answers);
  if (checkout) {
    const message = `${checkoutText(checkout)} The Bolt is made once that is paid.`;
    return printOutcome(context, {
      status: 'pending',
      message,
      result: checkout,
      facts: payFacts(checkout),
    });
  }
  const { client } = await context.session();
  if (context.given.wait === false && created?.jobId !== undefined) {
    return printStartedJob(context, await client.call(jobsApi.show, { jobId: created.jobId }));
  }
  const result = await client.call(boltsApi.show, { boltId: created?.boltId ?? 0 });
  const unfinished = state.step !== 'done' && created?.jobId !== undefined;
  const pending =
    state.pending ?? (unfinished ? `Job ${created.jobId} is still running.` : undefined);
  const message = pending ?? `${result.name} has been created.`;
  return printOutcome(context, {
    status: pending ? 'pending' : 'done',
    message,
    result,
    facts,
    job,
  });
}

export const createBoltCommand: Command = {
  name: 'bolts create',
  summary: 'Create a Bolt and its first site',
  parameters: [
    ...fieldParameters(NAME_FIELD, true, false),
    parameter('--wordpress', 'Install WordPress in the first site'),
    parameter('--no-site', 'Create no site'),
    ...FLAG_FIELDS.flatMap((field) => fieldParameters(field, false, false)),
    IF_NOT_EXISTS,
    ...WAIT_FLAGS,
    ...OUTPUT_FLAGS,
  ],
  examples: [
    'panel bolts create my-shop --wordpress',
    'panel bolts create clients --plan business --period year --no-site',
  ],
  run: createBolt,
};
