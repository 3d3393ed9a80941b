import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { ApiError } from '../../core/api/errors.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/rules/dates.ts';
import { backupOperations } from '../../host/backups.ts';
import { malwareOperations } from '../../host/malware.ts';
import { movingOperations } from '../../host/moving.ts';
import {
  AgentAwayError,
  agentOperations,
  AgentRefusal,
  STREAM_INPUT_HEADER,
  type AgentAnswer,
  type AgentInput,
  type AgentOperation,
  type AgentOutput,
  type AgentStream,
  type Report,
  type StreamInput,
} from '../../host/operations.ts';
import { TRACE_HEADER } from '../../host/trace.ts';
import { linesOf } from '../../system/lines.ts';
import type { Services } from '../services.ts';
import { AGENT_SILENT } from './local.ts';
import { awayError, openRequest } from './connection.ts';

function namesIn<Name extends AgentOperation>(operations: Record<Name, unknown>): Name[] {
  return Object.keys(operations) as Name[];
}

/** Their jobs' own limits come first. */
const OF_JOBS: readonly AgentOperation[] = [
  ...namesIn(backupOperations),
  ...namesIn(malwareOperations),
  ...namesIn(movingOperations),
  'stageFiles',
  'overwriteSite',
  'updateComponent',
  'endUpdate',
  'importDatabase',
  'endImport',
  'expectBolt',
  'digestTables',
  'quietBolt',
  'closeBolt',
  'fetchRelease',
  'placeRelease',
  'buildRelease',
  'publishRelease',
  // These three wait their turn behind a step that was canceled and is still ending.
  'findRelease',
  'endDeploy',
  'discardWordpress',
];

const TIMEOUTS: Partial<Record<AgentOperation, number>> = {
  status: 5 * SECOND,
  health: 5 * SECOND,
  top: 5 * SECOND,
  restartDaemon: 3 * MINUTE,
  repairMachine: 10 * MINUTE,
  removeSite: 30 * MINUTE,
  clearBolt: 2 * HOUR,
  dropDatabase: 30 * MINUTE,
  stageWordpress: 10 * MINUTE,
  installWordpress: 10 * MINUTE,
  databaseSizes: 5 * SECOND,
  testRepository: MINUTE,
  inspectSite: 5 * MINUTE,
  findNewer: MINUTE,
  readItems: MINUTE,
  describeHoldings: 10 * MINUTE,
  readComponents: 5 * MINUTE,
  ...Object.fromEntries(OF_JOBS.map((name) => [name, DAY])),
};
const USUAL_TIMEOUT = 30 * SECOND;

interface Sending {
  readonly body: string | Readable;
  readonly signal: AbortSignal;
  readonly headers?: Record<string, string>;
}

export class AgentClient {
  constructor(
    private readonly services: Services,
    private readonly serverId: number,
  ) {}

  /** Throws AgentRefusal if it was tried and failed, and AgentAwayError if there is no knowing. */
  async call<Name extends AgentOperation>(
    name: Name,
    input: AgentInput<Name>,
    cancel?: AbortSignal,
    onReport?: (report: Report) => Promise<void>,
  ): Promise<AgentOutput<Name>> {
    const timeout = AbortSignal.timeout(TIMEOUTS[name] ?? USUAL_TIMEOUT);
    const signal = cancel ? AbortSignal.any([cancel, timeout]) : timeout;
    try {
      const response = await this.send(name, { body: JSON.stringify(input), signal });
      const answer = agentOperations[name].output.safeParse(await resultOf(response, onReport));
      if (answer.success) return answer.data as AgentOutput<Name>;
      throw new Error(
        `The agent's answer to "${name}" is not understood. Its version may differ from the panel's.`,
        { cause: answer.error },
      );
    } catch (error) {
      cancel?.throwIfAborted();
      throw error;
    }
  }

  stream<Name extends AgentStream>(
    name: Name,
    input: StreamInput<Name>,
    body: Sending['body'],
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const headers = { [STREAM_INPUT_HEADER]: encodeURIComponent(JSON.stringify(input)) };
    return this.send(name, { body, signal, headers });
  }

  private async send(name: string, { body, ...options }: Sending): Promise<IncomingMessage> {
    // Kept for below: a body may fail while the server's record is being read.
    const failed =
      typeof body === 'string' ? undefined : once(body, 'error').then(([error]) => error as Error);
    const headers = {
      ...options.headers,
      [TRACE_HEADER]: JSON.stringify(this.services.trace ?? {}),
    };
    const outgoing = await openRequest(this.services, this.serverId, name, { ...options, headers });
    void failed?.then((error) => outgoing.destroy(error));
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.once('response', resolve);
      outgoing.on('error', (error) => reject(error instanceof ApiError ? error : awayError(error)));
      if (typeof body === 'string') outgoing.end(body);
      else body.pipe(outgoing).flushHeaders();
    });
    if (response.statusCode === 200) return response;
    await resultOf(response);
    throw new AgentAwayError(AGENT_SILENT);
  }
}

async function* answersIn(response: IncomingMessage): AsyncGenerator<AgentAnswer> {
  try {
    for await (const line of linesOf(response)) yield JSON.parse(line.toString()) as AgentAnswer;
  } catch {
    // An answer that breaks off has no result, which says the same.
  }
}

export async function resultOf(
  response: IncomingMessage,
  onReport?: (report: Report) => Promise<void>,
): Promise<unknown> {
  for await (const answer of answersIn(response)) {
    if ('result' in answer) return answer.result;
    if ('report' in answer) await onReport?.(answer.report);
    else throw answer.away ? new AgentAwayError(answer.message) : new AgentRefusal(answer.message);
  }
  throw new AgentAwayError(AGENT_SILENT);
}

/** The only way to a hosting machine. */
export function agentFor(services: Services, server: { readonly id: number }): AgentClient {
  return new AgentClient(services, server.id);
}
