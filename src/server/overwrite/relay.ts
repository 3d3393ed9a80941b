import type { IncomingMessage } from 'node:http';
import { SECOND } from '../../core/rules/dates.ts';
import { AgentAwayError, type StreamInput } from '../../host/operations.ts';
import { BROKEN_OFF } from '../../host/overwrite.ts';
import { type Loop, repeat } from '../../system/waiting.ts';
import type { JobContext } from '../jobs/definition.ts';
import { agentFor, resultOf } from '../servers/agent-client.ts';
import { checkServer } from '../servers/monitor.ts';
import { getServer, type ServerRecord } from '../servers/queries.ts';

const LOOK_EVERY = 10 * SECOND;

type Receiving = 'receiveStaging' | 'receiveDump';

/** A connection that is cut gives no sign. So a transfer that stands still ends once a machine is known to be away. */
function watch(
  job: JobContext<unknown>,
  source: ServerRecord,
  progress: () => number,
  giveUp: () => void,
): Loop {
  let before = -1;
  const look = async (): Promise<void> => {
    const stands = before === (before = progress());
    for (const { id } of stands ? [source, job.server] : [])
      if ((await getServer(job.db, id)).status !== 'online') giveUp();
  };
  return repeat(LOOK_EVERY, look, giveUp);
}

async function pass<Name extends Receiving>(
  job: JobContext<unknown>,
  source: ServerRecord,
  sent: StreamInput<'sendSource'>,
  name: Name,
  input: StreamInput<Name>,
): Promise<unknown> {
  const ended = new AbortController();
  const signal = AbortSignal.any([job.signal, ended.signal]);
  let parcel: IncomingMessage | undefined;
  const watcher = watch(
    job,
    source,
    () => parcel?.socket.bytesRead ?? 0,
    () => ended.abort(),
  );
  try {
    parcel = await agentFor(job, source).stream('sendSource', sent, '', signal);
    return await resultOf(await job.agent.stream(name, input, parcel, signal), job.report);
  } finally {
    ended.abort();
    await watcher.stop();
  }
}

/**
 * Passes files or a dump from another machine to the job's own, at the receiver's pace, and gives the receiver's answer.
 * If the job's machine is away, the job waits for it. Any other break fails it, since waiting would hold up the target's other jobs.
 */
export async function relay<Name extends Receiving>(
  ...args: Parameters<typeof pass<Name>>
): Promise<unknown> {
  const [job, source] = args;
  try {
    return await pass(...args);
  } catch (error) {
    job.signal.throwIfAborted();
    if (!(error instanceof AgentAwayError)) throw error;
    const [own, other] = await Promise.all([
      checkServer(job, job.server.id),
      checkServer(job, source.id),
    ]);
    if (!own.instance) throw error;
    const cause = other.instance
      ? BROKEN_OFF
      : `The source's server, ${source.hostname}, does not answer.`;
    throw new Error(`${cause} Nothing was changed, so you can start again.`, { cause: error });
  }
}
