import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf } from '../core/rules/text.ts';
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
import { errorCode } from '../system/files.ts';
import { VERSION } from '../system/version.ts';
import { CustomerFault } from './faults.ts';
import type { StackHandlers, StackOperation, StreamHandlers } from './handlers.ts';
import type { Stack } from './stack.ts';

export interface Hosting {
  readonly stack: Stack;
  readonly handlers: StackHandlers;
  readonly streams: StreamHandlers;
}

interface Agent {
  status(): MachineStatus;
  renewCertificate(certificate: string): Promise<void>;
  /** Throws AgentAwayError while the stack is not running. */
  hosting(): Hosting;
}

/** The reason reaches customers, so the system's errors, which name our paths, are put in words. */
function reasonFor(error: unknown): string {
  if (error instanceof z.ZodError) return `The request is not valid: ${z.prettifyError(error)}`;
  const code = errorCode(error);
  if (code === 'ENOSPC' || code === 'EDQUOT') return "The server's disk is full.";
  const { syscall } = error as NodeJS.ErrnoException;
  return syscall ? `The server could not use its own files (${code}).` : messageOf(error);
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
  const { streams, handlers } = agent.hosting();
  const caller = new AbortController();
  const { signal } = caller;
  response.once('close', () => caller.abort());
  if (isStream(request)) {
    const header = decodeURIComponent(String(request.headers[STREAM_INPUT_HEADER]));
    const input = agentStreams[name as AgentStream].parse(JSON.parse(header));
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
  const report = (report: Report): void => void response.write(line({ report }));
  const result = await handlers[operation](input as never, signal, report);
  response.end(line({ result: result ?? {} }));
}

/** A command's input may flow for as long as it runs, and its words travel in a header. */
export const API_OPTIONS = { requestTimeout: 0, maxHeaderSize: 512 * 1024 };

export function apiListener(agent: Agent, onFailure: (error: unknown) => void): RequestListener {
  return (request, response) => {
    answer(agent, request, response).catch((error: unknown) => {
      if ((response.headersSent && isStream(request)) || response.closed)
        return void response.destroy();
      const away = error instanceof AgentAwayError;
      if (!away && !(error instanceof CustomerFault)) onFailure(error);
      if (!response.headersSent) response.writeHead(away ? 503 : 422);
      response.end(line({ message: reasonFor(error), away }));
    });
  };
}
