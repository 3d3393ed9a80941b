import type { Method } from '../../src/core/api/operation.ts';
import { decodeError, objectOf } from '../../src/core/client/envelope.ts';
import { parseJson, readText } from '../../src/core/client/transport.ts';
import { printableJson } from '../../src/core/rules/text.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { EXIT, parameter, type Command, type CommandContext } from '../command.ts';
import { readInputFile } from '../input/files.ts';

const METHODS: readonly Method[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

/** With or without a leading slash or `v1/`, and with spaces and letters as they were typed. */
function apiPath(typed: string): string {
  const { pathname, search } = new URL(typed.replace(/^\/*(v1\/)?/, './'), 'http://panel/v1/');
  return pathname + search;
}

async function callApi({ given, io, session }: CommandContext): Promise<number> {
  const method = METHODS.find((known) => known === String(given.method).toUpperCase());
  if (!method) throw new UsageError(`The method must be one of ${METHODS.join(', ')}.`);
  const source = textOf(given, 'input');
  const body = source === undefined ? undefined : await readInputFile(io, source);
  const headers: Record<string, string> =
    body === undefined ? {} : { 'content-type': 'application/json' };
  const { transport } = await session();
  const response = await transport({ method, path: apiPath(String(given.path)), headers, body });
  const answer = await readText(response.body);
  const json = parseJson(answer);
  if (answer !== '') io.stdout.write(`${json === undefined ? answer : printableJson(json)}\n`);
  if (response.status >= 300) throw decodeError(response.status, json);
  return objectOf(objectOf(json).meta).pending ? EXIT.pending : 0;
}

export const apiCommand: Command = {
  name: 'api',
  summary: 'Make one request to the API, and print its answer',
  parameters: [
    parameter('<method>', 'The HTTP method', METHODS),
    parameter('<path>', 'The path below /v1/'),
    parameter('--input <file>', 'A file with the JSON body, or - for stdin'),
  ],
  examples: ['panel api GET bolts', 'panel api PATCH environments/1 --input change.json'],
  run: callApi,
};
