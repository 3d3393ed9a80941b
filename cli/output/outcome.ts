import type { Outcome } from '../../src/core/actions/perform.ts';
import type { Job } from '../../src/core/api/jobs.ts';
import { objectOf } from '../../src/core/client/envelope.ts';
import { SECOND } from '../../src/core/rules/dates.ts';
import { jobsView } from '../../src/core/views/jobs.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import type { Io } from '../../src/terminal/io.ts';
import { textOf, type Given } from '../../src/terminal/joined.ts';
import { EXIT, parameter, type CommandContext } from '../command.ts';
import { fieldNames, printData, printFacts, printRow, tell, wantsData } from './print.ts';

export const TIMEOUT_FLAG = parameter(
  '--timeout <seconds>',
  'Stop waiting after this long, and exit 8',
);
export const WAIT_FLAGS = [
  parameter('--no-wait', 'Print the job and do not wait for it'),
  TIMEOUT_FLAG,
];

const UNITS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600 };

/** Takes `90`, `90s`, `5m` and `1h`. */
export function timeoutSignal(given: Given): AbortSignal | undefined {
  const typed = textOf(given, 'timeout');
  if (typed === undefined) return undefined;
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([smh]?)$/.exec(typed.trim()) ?? [];
  if (amount === undefined)
    throw new UsageError('--timeout takes seconds, as 90, or a time such as 5m.');
  const milliseconds = Math.round(Number(amount) * (UNITS[unit] ?? 1) * SECOND);
  return AbortSignal.timeout(Math.min(milliseconds, 2 ** 31 - 1));
}

export async function printOutcome(context: CommandContext, outcome: Outcome): Promise<number> {
  const { status, message, result, facts, job } = outcome;
  const code = status === 'pending' ? EXIT.pending : 0;
  tell(context.io, message);
  for (const { qr } of facts) if (qr && context.io.stderr.isTTY) await drawQr(context.io, qr);
  if (job && code !== 0) tell(context.io, `Follow it with: panel jobs wait ${job.id}`);
  const named = facts.flatMap(({ key, value }) => (key ? [[key, value] as const] : []));
  const data = { ...objectOf(result), ...Object.fromEntries(named) };
  if (!wantsData(context)) await printFacts(context.io, facts);
  else await printMade(context, data, facts);
  return code;
}

const [DARK_ON_LIGHT, PLAIN] = ['\u001b[30;107m', '\u001b[0m'];

async function drawQr({ stderr }: Io, text: string): Promise<void> {
  const { qrLines } = await import('../../src/core/rules/qr.ts');
  for (const line of qrLines(text)) stderr.write(`${DARK_ON_LIGHT}${line}${PLAIN}\n`);
}

/** The change has been made, so `--fields` can neither fail it nor cost a secret that is shown once. */
async function printMade(
  context: CommandContext,
  data: object,
  facts: Outcome['facts'],
): Promise<void> {
  const { io, given } = context;
  let shown = fieldNames(given);
  try {
    await printData(context, data);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    tell(io, error.message);
    shown = [];
  }
  const missed = facts.filter(({ once, key = '' }) => once && shown && !shown.includes(key));
  for (const { label, value } of missed) tell(io, `${label}, shown only once: ${value}`);
}

export async function printStartedJob(context: CommandContext, job: Job): Promise<number> {
  await printRow(context, { view: jobsView }, job);
  return job.waitingForServer ? EXIT.pending : 0;
}
