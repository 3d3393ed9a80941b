import * as z from 'zod';
import { successStatus } from '../../src/core/api/openapi.ts';
import { placeOf, prefixesOf, type Access, type Operation } from '../../src/core/api/operation.ts';
import type { Output } from '../../src/core/api/output.ts';
import { api } from '../../src/core/api/registry.ts';
import { blocks, code, sentences, table } from './markdown.ts';

const CALLERS = {
  anyone: 'anyone',
  caller: 'any credential',
  account: 'a session, or a token that is not limited to a Bolt or site',
  staff: 'staff and admins',
  admin: 'admins',
};

function callerText(access: Access): string {
  return 'needs' in access ? `whoever has ${code(access.needs)}` : CALLERS[access.for];
}

function answerText(output: Output<unknown>): string {
  switch (output.kind) {
    case 'one':
      return `one ${code(output.resource.type)} resource`;
    case 'page':
      return `a page of ${code(output.resource.type)}`;
    case 'stream':
      return 'a stream of frames';
    case 'nothing':
      return 'no body';
    default:
      return 'JSON';
  }
}

function inputRows(op: Operation): string[][] {
  const { properties = {}, required = [] } = z.toJSONSchema(op.input, { io: 'input' });
  return Object.entries(properties).map(([name, schema]) => {
    const { description, default: initial, enum: values } = schema as z.core.JSONSchema.BaseSchema;
    const notes = sentences(
      required.includes(name) && 'Required',
      description,
      values &&
        (values.includes(true)
          ? 'True or false'
          : `One of ${values.map(String).map(code).join(', ')}`),
      initial !== undefined && `Default: ${code(JSON.stringify(initial))}`,
    );
    return [code(name), placeOf(op, name), notes];
  });
}

function operationSection(op: Operation): string {
  return blocks(
    `### ${op.method} /v1/${prefixesOf(op)[0]}${op.path}`,
    `${op.summary}. For ${callerText(op.access)}. Answers ${successStatus(op)} with ${answerText(op.output)}.`,
    table(['Input', 'In', 'Notes'], inputRows(op)),
  );
}

export function apiReference(): string {
  return blocks(
    '# API operations',
    '[The API](../api.md) explains credentials, envelopes and errors. Every schema is in `/v1/openapi.json`.',
    ...Object.entries(api).flatMap(([area, operations]) => [
      `## ${area}`,
      ...Object.values<Operation>(operations).map(operationSection),
    ]),
  );
}
