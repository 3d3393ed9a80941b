import * as z from 'zod';
import { hasRawBody, placeOf, prefixesOf, type Operation } from './operation.ts';
import type { Output, Resource } from './output.ts';

type Json = Record<string, unknown>;

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const result = z.toJSONSchema(schema, { io });
  delete result.$schema;
  return result;
}

function pickMembers(schema: z.ZodObject, keep: (name: string) => boolean): z.ZodObject {
  return z.object(Object.fromEntries(Object.entries(schema.shape).filter(([name]) => keep(name))));
}

function wireResource({ type, schema, relations = {}, embeds = {} }: Resource): z.ZodType {
  const related = Object.entries(relations).map(([name, relation]) => [
    name,
    z.object({ data: z.looseObject({ type: z.literal(relation.type), id: z.int() }) }),
  ]);
  const embedded = Object.entries(embeds).map(([name, inner]) => [
    name,
    z.array(wireResource(inner)),
  ]);
  return z.object({
    id: z.int(),
    type: z.literal(type),
    attributes: pickMembers(schema, (name) => name !== 'id' && !(name in embeds)),
    relationships: z.object(Object.fromEntries([...related, ...embedded])),
  });
}

const link = z.string().nullable();
const pageMembers = {
  links: z.object({ first: link, last: link, prev: link, next: link }),
  meta: z.object({
    current_page: z.int(),
    from: z.int().nullable(),
    last_page: z.int(),
    per_page: z.int(),
    to: z.int().nullable(),
    total: z.int(),
  }),
};
const replyMeta = z
  .object({
    pending: z.string().optional().describe('Why the change is saved but not live yet'),
    jobId: z.int().optional().describe('The job that finishes the work'),
  })
  .optional();
const errorBody = z.object({
  message: z.string(),
  errors: z.array(
    z.object({
      title: z.string(),
      detail: z.string(),
      message: z.string(),
      code: z.int(),
      source: z.string().nullable().describe('The field at fault'),
    }),
  ),
});

function jsonContent(schema: z.ZodType, io: 'input' | 'output'): Json {
  return { content: { 'application/json': { schema: jsonSchema(schema, io) } } };
}

const BYTES = { content: { 'application/octet-stream': {} } };

function responseContent(output: Output<unknown>): Json {
  switch (output.kind) {
    case 'one':
      return jsonContent(
        z.object({ data: wireResource(output.resource), meta: replyMeta }),
        'output',
      );
    case 'page':
      return jsonContent(
        z.object({ data: z.array(wireResource(output.resource)), ...pageMembers }),
        'output',
      );
    case 'plain':
      return jsonContent(z.object({ data: output.schema }), 'output');
    case 'document':
      return jsonContent(output.schema, 'output');
    case 'stream':
    case 'download':
      return BYTES;
    case 'nothing':
      return {};
  }
}

function requestBody(op: Operation): Json | undefined {
  if (hasRawBody(op)) return BYTES;
  const attributes = pickMembers(op.input, (name) => placeOf(op, name) === 'body');
  if (Object.keys(attributes.shape).length === 0) return undefined;
  return jsonContent(
    op.flatBody ? attributes : z.object({ data: z.object({ attributes }) }),
    'input',
  );
}

function parameters(op: Operation): Json[] {
  const { properties = {}, required = [] } = jsonSchema(op.input, 'input');
  return Object.entries(properties)
    .map(([name, schema]) => ({
      name,
      in: placeOf(op, name),
      required: required.includes(name),
      schema,
    }))
    .filter((parameter) => parameter.in !== 'body');
}

export function successStatus(op: Operation): number {
  return op.status ?? (op.output.kind === 'nothing' ? 204 : 200);
}

function describe(op: Operation, operationId: string): Json {
  return {
    operationId,
    summary: op.summary,
    tags: [op.id.split('.')[0]],
    security: op.access.for === 'anyone' ? [] : [{ bearer: [] }],
    parameters: parameters(op),
    requestBody: requestBody(op),
    responses: {
      [successStatus(op)]: { description: 'Success', ...responseContent(op.output) },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

export function openApiDocument(operations: readonly Operation[], title: string): Json {
  const paths: Record<string, Json> = {};
  for (const op of operations) {
    for (const prefix of prefixesOf(op)) {
      const methods = (paths[`/${prefix}${op.path}`] ??= {});
      methods[op.method.toLowerCase()] = describe(op, prefix.replace('/', '.') + op.id);
    }
  }
  return {
    openapi: '3.1.0',
    info: { title, version: '1' },
    servers: [{ url: '/v1' }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      responses: { Error: { description: 'A refusal', ...jsonContent(errorBody, 'output') } },
    },
  };
}
