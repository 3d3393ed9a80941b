import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { parseJson } from '../core/client/transport.ts';
import {
  AgentAwayError,
  agentOperations,
  agentStreams,
  STREAM_INPUT_HEADER,
  type AgentAnswer,
  type AgentStream,
  type MachineStatus,
  type Report,
} from '../host/operations.ts';
import { trace, TRACE_HEADER } from '../host/trace.ts';
import { type Log, logWith } from '../system/log.ts';
import { VERSION } from '../system/version.ts';
import { CustomerFault, reasonFor, withDiskState } from './faults.ts';
import type { StackHandlers, StackOperation, StreamHandlers } from './handlers.ts';
import { JobRuns } from './job-runs.ts';
import type { Layout } from './layout.ts';
import { refuseIfPaused } from './relocation/guard.ts';
import type { Stack } from './stack.ts';

export interface Hosting {
  readonly stack: Stack;
  readonly handlers: StackHandlers;
  readonly streams: StreamHandlers;
}

interface Agent {
  layout(): Layout;
  status(): MachineStatus;
  renewCertificate(certificate: string): Promise<void>;
  /** Throws AgentAwayError while the stack is not running. */
  hosting(): Hosting;
}

function line(answer: AgentAnswer): string {
  return `${JSON.stringify(answer)}\n`;
}

function isStream(request: IncomingMessage): boolean {
  return Object.hasOwn(agentStreams, request.url?.slice(1) ?? '');
}

async function answer(
  agent: Agent,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const name = request.url?.slice(1) ?? '';
  if (name === 'status') return void response.end(line({ result: agent.status() }));
  if (name === 'renewCertificate') {
    await agent.renewCertificate(
      agentOperations[name].input.parse(await json(request)).certificate,
    );
    return void response.end(line({ result: {} }));
  }
  const { stack, streams, handlers } = agent.hosting();
  const caller = new AbortController();
  const { signal } = caller;
  response.once('close', () => caller.abort());
  if (isStream(request)) {
    const header = decodeURIComponent(String(request.headers[STREAM_INPUT_HEADER]));
    const input = agentStreams[name as AgentStream].parse(JSON.parse(header));
    refuseIfPaused(stack, name, input);
    return streams[name as AgentStream](input as never, {
      input: request,
      output: response,
      signal,
    });
  }
  if (!Object.hasOwn(handlers, name))
    throw new Error(`This agent has no operation "${name}". It is version ${VERSION}.`);
  const operation = name as StackOperation;
  const input = agentOperations[operation].input.parse(await json(request));
  refuseIfPaused(stack, name, input);
  const report = (report: Report): void => void response.write(line({ report }));
  const result = await handlers[operation](input as never, signal, report);
  response.end(line({ result: result ?? {} }));
}

/** A command's input may flow for as long as it runs, and its words travel in a header. */
export const API_OPTIONS = { requestTimeout: 0, maxHeaderSize: 512 * 1024 };

export function apiListener(agent: Agent, logOf: () => Log): RequestListener {
  const runs = new JobRuns();
  return (request, response) => {
    const given = trace.safeParse(parseJson(String(request.headers[TRACE_HEADER]))).data ?? {};
    const log = logWith(logOf(), { ...given, operation: request.url?.slice(1) });
    // The panel's polls have no trace, and would drown the rest.
    if (given.requestId ?? given.jobId) log.debug('Operation');
    const work = async (): Promise<void> => {
      // Its caller may have left while it waited for an earlier run.
      if (!response.destroyed) await answer(agent, request, response);
    };
    runs
      .admit(given, () => response.destroy(), work)
      .catch((error: unknown) => {
        if ((response.headersSent && isStream(request)) || response.closed)
          return void response.destroy();
        const away = error instanceof AgentAwayError;
        if (!away && !(error instanceof CustomerFault)) log.error('An operation failed', error);
        if (!response.headersSent) response.writeHead(away ? 503 : 422);
        response.end(line({ message: withDiskState(reasonFor(error), agent.layout()), away }));
      });
  };
}
