import { request, type IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { objectOf } from '../../core/client/envelope.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import {
  AgentAwayError,
  agentOperations,
  AgentRefusal,
  EXEC_INPUT_HEADER,
  type AgentInput,
  type AgentOperation,
  type AgentOutput,
  type ExecInput,
} from '../../host/operations.ts';
import type { Services } from '../services.ts';

export const AGENT_SILENT = 'Its agent does not answer. On that machine, run `panel agent`.';

const TIMEOUTS: Partial<Record<AgentOperation, number>> = {
  status: 5 * SECOND,
  removeSite: 30 * MINUTE,
  dropDatabase: 30 * MINUTE,
  stageWordpress: 10 * MINUTE,
  installWordpress: 10 * MINUTE,
};
const USUAL_TIMEOUT = 30 * SECOND;

interface Sending {
  readonly body: string | Readable;
  readonly signal: AbortSignal;
  readonly headers?: Record<string, string>;
}

export class AgentClient {
  constructor(private readonly socketPath: string) {}

  /** Throws AgentRefusal if it was tried and failed, and AgentAwayError if there is no knowing. */
  async call<Name extends AgentOperation>(
    name: Name,
    input: AgentInput<Name>,
    cancel?: AbortSignal,
  ): Promise<AgentOutput<Name>> {
    const timeout = AbortSignal.timeout(TIMEOUTS[name] ?? USUAL_TIMEOUT);
    const signal = cancel ? AbortSignal.any([cancel, timeout]) : timeout;
    try {
      const response = await this.send(name, { body: JSON.stringify(input), signal });
      return agentOperations[name].output.parse(await bodyOf(response)) as AgentOutput<Name>;
    } catch (error) {
      cancel?.throwIfAborted();
      throw error;
    }
  }

  exec(input: ExecInput, body: Readable, signal: AbortSignal): Promise<IncomingMessage> {
    const headers = { [EXEC_INPUT_HEADER]: encodeURIComponent(JSON.stringify(input)) };
    return this.send('exec', { body, signal, headers });
  }

  private async send(name: string, { body, ...options }: Sending): Promise<IncomingMessage> {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const target = { socketPath: this.socketPath, method: 'POST', path: `/${name}` };
      const outgoing = request({ ...target, ...options, agent: false }, resolve);
      outgoing.on('error', () => reject(new AgentAwayError(AGENT_SILENT)));
      if (typeof body === 'string') outgoing.end(body);
      else body.pipe(outgoing).flushHeaders();
    });
    if (response.statusCode === 200) return response;
    const message = String(objectOf(await bodyOf(response)).message);
    throw response.statusCode === 422 ? new AgentRefusal(message) : new AgentAwayError(message);
  }
}

function bodyOf(response: IncomingMessage): Promise<unknown> {
  return json(response).catch(() => Promise.reject(new AgentAwayError(AGENT_SILENT)));
}

/** The only way to a hosting machine. Each server record is, so far, the machine that we run on. */
export function agentFor({ settings }: Services, server: { readonly id: number }): AgentClient {
  void server;
  return new AgentClient(settings.agentSocket);
}
