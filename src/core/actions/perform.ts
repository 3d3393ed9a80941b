import { parseInput } from '../api/inputs.ts';
import { hasEnded, type Job } from '../api/jobs.ts';
import type { Client, Reply } from '../client/client.ts';
import { watchJob, type JobWatch } from '../client/jobs.ts';
import {
  confirmationOf,
  isUpload,
  type Action,
  type Confirmation,
  type Fact,
  type Identified,
  type Values,
} from './action.ts';
import { inputFor } from './form.ts';
import { sending, type OnBusy } from './sending.ts';

export interface Outcome {
  /** `pending`: the change is saved, and is not live yet. */
  readonly status: 'done' | 'pending';
  readonly message: string;
  readonly result: unknown;
  readonly facts: readonly Fact[];
  readonly job?: Job;
}

export class JobFailedError extends Error {
  constructor(readonly job: Job) {
    const reason = job.status === 'canceled' ? 'was canceled.' : `failed: ${job.error}`;
    super(`Job ${job.id} (${job.title}) ${reason}`);
  }
}

export function pendingText(reason: string): string {
  return `Saved, and waiting for a server. ${reason}`;
}

export function unfinishedText(job: Job): string {
  return job.waitingForServer
    ? pendingText(job.waitingForServer)
    : `Job ${job.id} (${job.title}) is still running.`;
}

interface Watch extends JobWatch {
  readonly onBusy?: OnBusy;
}

/** What must be agreed to first, which may take a call to the server. */
export async function questionFor(
  client: Client,
  action: Action,
  row: Identified | undefined,
  values: Values,
): Promise<Confirmation | undefined> {
  const question = await action.consult?.(client, inputFor(action, row, values));
  return question === undefined ? confirmationOf(action, row, values) : { question };
}

export function sendAction(
  client: Client,
  action: Action,
  row: Identified | undefined,
  values: Values,
  onBusy?: Watch['onBusy'],
): Promise<Reply<unknown>> {
  const input = inputFor(action, row, values);
  parseInput(action.operation.input, input);
  if (action.send) return action.send(client, input, values, onBusy);
  const upload = Object.values(values).find(isUpload);
  return client.send(action.operation, input, upload && sending(upload, onBusy));
}

/** Sends an action, waits for its job, and gathers what there is to tell. */
export async function performAction(
  client: Client,
  action: Action,
  row: Identified | undefined,
  values: Values,
  watch: Watch = {},
): Promise<Outcome> {
  const { data, pending, jobId } = await sendAction(client, action, row, values, watch.onBusy);
  const job = jobId === undefined ? undefined : await watchJob(client, jobId, watch);
  if (job && !hasEnded(job)) {
    return { status: 'pending', message: unfinishedText(job), result: data, facts: [], job };
  }
  if (job && job.status !== 'completed') throw new JobFailedError(job);
  // An action that has no subject never reads this argument.
  const subject = row as Identified;
  if (pending && !job) {
    const once = (await action.facts?.(client, data, subject))?.filter((fact) => fact.once);
    return { status: 'pending', message: pendingText(pending), result: data, facts: once ?? [] };
  }
  const later = job
    ? action.reload?.(client, data, subject)
    : action.follow?.(client, data, watch.signal);
  const result = (await later) ?? data;
  const facts = (await action.facts?.(client, result, subject)) ?? [];
  const unfinished = action.unfinished?.(result);
  if (unfinished) return { status: 'pending', message: unfinished, result, facts };
  return { status: 'done', message: action.success(result, subject), result, facts, job };
}
