import {
  DELETE,
  type Action,
  type Identified,
  type Values,
} from '../../src/core/actions/action.ts';
import { commandLine, flagName } from '../../src/core/actions/command-line.ts';
import { performAction, questionFor, sendAction } from '../../src/core/actions/perform.ts';
import { hasStatus } from '../../src/core/api/errors.ts';
import { jobsApi } from '../../src/core/api/jobs.ts';
import type { Client } from '../../src/core/client/client.ts';
import { NoMatchError, UsageError } from '../../src/terminal/errors.ts';
import { readSecret } from '../../src/terminal/prompts.ts';
import { parameter, type Command, type CommandContext, type Parameter } from '../command.ts';
import { confirm, CONFIRM_FLAG, YES_FLAG } from '../input/confirm.ts';
import { fieldParameters, isGiven, readField } from '../input/fields.ts';
import { exampleTarget, subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { printOutcome, printStartedJob, timeoutSignal, WAIT_FLAGS } from '../output/outcome.ts';
import { OUTPUT_FLAGS, tell } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';

export const IF_NOT_EXISTS = parameter('--if-not-exists', 'Succeed if it exists already');
const IF_EXISTS = parameter('--if-exists', 'Succeed if it is gone already');

const WARNING_FLAG = parameter('--confirm <word>', 'Answer the warning that some values bring');

interface Extras<Row> {
  /** How the action's confirmation is answered without a terminal. */
  readonly confirmation?: 'typed' | 'yes';
  /** Finds what `--if-not-exists` should settle for. */
  existing?(client: Client, values: Values, row: Row): Promise<object | undefined>;
}

function isArgument({ command }: Action, member: string): boolean {
  return command.arguments?.includes(member) ?? false;
}

function parametersOf(action: Action, { confirmation, existing }: Extras<never>): Parameter[] {
  const { subject, fields, operation, command } = action;
  return [
    ...(subject ? subjectParameters(subject, isArgument(action, subject.key)) : []),
    ...fields.flatMap((field) =>
      fieldParameters(field, isArgument(action, field.name), action.edits === true),
    ),
    ...(command.flags ?? []).map((flag) => parameter(flag, action.label)),
    ...(confirmation ? [confirmation === 'typed' ? CONFIRM_FLAG : YES_FLAG] : []),
    ...(action.warn ? [WARNING_FLAG] : []),
    ...(existing ? [IF_NOT_EXISTS] : []),
    ...(operation.danger === 'destroy' ? [IF_EXISTS] : []),
    ...(operation.status && operation.topics.includes('jobs') ? WAIT_FLAGS : []),
    ...OUTPUT_FLAGS,
  ];
}

export async function readValues(context: CommandContext, action: Action): Promise<Values> {
  const piped = action.fields.filter(
    (field) => field.kind === 'secret' && isGiven(context, field) && !context.io.stdin.isTTY,
  );
  // Several secrets share stdin, a line for each.
  const lines = piped.length > 1 ? (await readSecret(context.io)).split(/\r?\n/) : undefined;
  const values: Record<string, unknown> = {};
  for (const field of action.fields) {
    values[field.name] =
      lines && piped.includes(field)
        ? lines.shift()
        : await readField(context, field, isArgument(action, field.name));
  }
  return values;
}

async function startWithoutWaiting(
  context: CommandContext,
  action: Action,
  row: Identified | undefined,
  values: Values,
): Promise<number> {
  const { client } = await context.session();
  const { data, jobId, pending } = await sendAction(client, action, row, values);
  if (jobId !== undefined)
    return printStartedJob(context, await client.call(jobsApi.show, { jobId }));
  const status = pending ? 'pending' : 'done';
  return printOutcome(context, { status, message: pending ?? 'Done.', result: data, facts: [] });
}

export function reportExisting(context: CommandContext, result: object): Promise<number> {
  return printOutcome(context, {
    status: 'done',
    message: 'It exists already.',
    result,
    facts: [],
  });
}

/** A form shows a field's message beside the field. Here it follows the flag. */
function namingFlags(action: Action, error: unknown): Error {
  if (!hasStatus(error, 422)) return error as Error;
  const lines = Object.entries(error.fields).map(([name, message]) => {
    const field = action.fields.find((f) => f.name === name && !isArgument(action, name));
    return field ? `--${flagName(name, field)}: ${message}` : message;
  });
  return lines.length > 0 ? new UsageError(lines.join('\n')) : error;
}

export async function runAction(
  context: CommandContext,
  action: Action,
  extras: Extras<never> = {},
): Promise<number> {
  const { given, io } = context;
  const signal = timeoutSignal(given);
  const values = await readValues(context, action);
  const { client } = await context.session();
  let row: Identified | undefined;
  try {
    row =
      action.subject &&
      (await resolveTarget(context, action.subject, (found) => !action.blocked?.(found)));
  } catch (error) {
    if (!(given.ifExists && error instanceof NoMatchError)) throw error;
    tell(io, error.message);
    return 0;
  }
  const existing = given.ifNotExists && (await extras.existing?.(client, values, row as never));
  if (existing) return reportExisting(context, existing);
  const confirmation = await questionFor(client, action, row, values).catch((error: unknown) =>
    Promise.reject(namingFlags(action, error)),
  );
  if (confirmation) await confirm(context, action.subject?.noun ?? '', confirmation);
  if (given.wait === false) return startWithoutWaiting(context, action, row, values);
  const outcome = await withProgress(io, (onProgress, onBusy) =>
    performAction(client, action, row, values, { onProgress, onBusy, signal }),
  ).catch((error: unknown) => {
    // What is blocked for the row may lack input that no flag can give.
    const blocked =
      hasStatus(error, 422) && action.fields.length === 0 && row && action.blocked?.(row);
    throw blocked ? new Error(blocked) : namingFlags(action, error);
  });
  return printOutcome(context, { ...outcome, result: outcome.result ?? row });
}

export function exampleOf(action: Action): string {
  return commandLine(action, exampleTarget(action.subject), action.example);
}

/** The command that an action declares: its flags, prompts, confirmation, wait and output. */
export function actionCommand<Row extends Identified>(
  action: Action<Row>,
  extras: Extras<Row> = {},
): Command {
  const answer = {
    typed: ` --confirm ${action.subject?.isOwn ? DELETE : exampleTarget(action.subject)}`,
    yes: ' --yes',
    none: '',
  }[extras.confirmation ?? 'none'];
  return {
    name: action.command.name,
    summary: action.label,
    parameters: parametersOf(action, extras),
    examples: [exampleOf(action) + answer],
    run: (context) => runAction(context, action, extras),
  };
}

/** For an action that asks yes or no, if it asks at all. */
export function confirmedByYes(action: Action): Command {
  return actionCommand(action, {
    confirmation: action.confirm || action.consult ? 'yes' : undefined,
  });
}

/** A deletion, which `--skip-backup` makes the other action. */
export function deletionCommand<Row extends Identified>(
  usual: Action<Row>,
  skipping: Action<Row>,
): Command {
  const command = actionCommand(usual, { confirmation: 'typed' });
  return {
    ...command,
    parameters: [
      ...command.parameters,
      parameter('--skip-backup', 'Take no last backup. For when that one fails'),
    ],
    run: (context) => runAction(context, context.given.skipBackup ? skipping : usual),
  };
}
