import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf } from '../core/rules/text.ts';
import {
  AgentAwayError,
  agentOperations,
  EXEC_INPUT_HEADER,
  execInput,
  type MachineStatus,
} from '../host/operations.ts';
import { errorCode } from '../system/files.ts';
import { requireSite, type StackHandlers, type StackOperation } from './handlers.ts';
import { execInSite } from './sandbox/exec.ts';
import type { Stack } from './stack.ts';

export interface Hosting {
  readonly stack: Stack;
  readonly handlers: StackHandlers;
}

interface Agent {
  status(): MachineStatus;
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

function reply(response: ServerResponse, status: number, body: unknown): void {
  response
    .writeHead(status, { 'content-type': 'application/json' })
    .end(JSON.stringify(body ?? {}));
}

async function answer(
  agent: Agent,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const name = request.url?.slice(1) ?? '';
  if (name === 'status') return reply(response, 200, agent.status());

  const { stack, handlers } = agent.hosting();
  const caller = new AbortController();
  const { signal } = caller;
  response.once('close', () => caller.abort());
  if (name === 'exec') {
    const header = decodeURIComponent(String(request.headers[EXEC_INPUT_HEADER]));
    const { siteId, command } = execInput.parse(JSON.parse(header));
    const spec = requireSite(stack, siteId);
    response.writeHead(200).flushHeaders();
    return execInSite(stack.sandboxes, spec, command, { input: request, output: response, signal });
  }
  if (!Object.hasOwn(handlers, name)) throw new Error(`This agent has no operation "${name}".`);
  const operation = name as StackOperation;
  const input = agentOperations[operation].input.parse(await json(request));
  reply(response, 200, await handlers[operation](input as never, signal));
}

export function createApiServer(agent: Agent, onFailure: (error: unknown) => void): Server {
  // A command's input may flow for as long as it runs, and its words travel in a header.
  return createServer({ requestTimeout: 0, maxHeaderSize: 512 * 1024 }, (request, response) => {
    answer(agent, request, response).catch((error: unknown) => {
      if (response.headersSent || response.closed) return void response.destroy();
      const away = error instanceof AgentAwayError;
      if (!away) onFailure(error);
      reply(response, away ? 503 : 422, { message: reasonFor(error) });
    });
  });
}
