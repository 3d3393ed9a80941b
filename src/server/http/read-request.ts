import type { FastifyRequest } from 'fastify';
import type * as z from 'zod';
import { ApiError } from '../../core/api/errors.ts';
import { placeOf, type Operation } from '../../core/api/operation.ts';
import { isObject, objectOf, type JsonObject } from '../../core/client/envelope.ts';
import { messageOf } from '../../core/rules/text.ts';

/** Much deeper values can be read, but overflow the stack when they are written again. */
const DEEPEST = 100;

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** Every body is read as JSON, whatever its type says: `curl -d` calls it a form. */
export function parseBody(text: string): unknown {
  const body = jsonIn(text);
  if (isDeeperThan(DEEPEST, body))
    throw new ApiError(400, `The request body is nested more than ${DEEPEST} levels deep.`);
  return body;
}

function jsonIn(text: string): unknown {
  try {
    // trim() also takes away a byte order mark.
    return text.trim() === '' ? undefined : JSON.parse(text.trim());
  } catch (error) {
    // The parser's message may quote the body, and a body may hold a password.
    const position = /at position \d+/.exec(messageOf(error))?.[0];
    throw new ApiError(400, `The request body is not valid JSON${position ? ` ${position}` : ''}.`);
  }
}

/** `relationships.bolt.data.id` is the same as the attribute `boltId`. */
function relatedIds(relationships: unknown): JsonObject {
  const ids = Object.entries(objectOf(relationships)).map(([name, relation]) => [
    name === 'environment' ? 'siteId' : `${name}Id`,
    objectOf(objectOf(relation).data).id,
  ]);
  return Object.fromEntries(ids) as JsonObject;
}

function bodyMembers(body: unknown): JsonObject {
  // PHP writes an empty object as [].
  if (body === undefined || (Array.isArray(body) && body.length === 0)) return {};
  if (!isObject(body)) throw new ApiError(400, 'The request body must be a JSON object.');
  if (!isObject(body.data)) return body;
  return { ...relatedIds(body.data.relationships), ...objectOf(body.data.attributes) };
}

/** The members that the operation declares, from the path, the query and the body. */
export function readInput(op: Operation, request: FastifyRequest): JsonObject {
  const body = bodyMembers(request.body);
  const sources = { path: objectOf(request.params), query: objectOf(request.query), body };
  const members = Object.keys(op.input.shape).map((name) => {
    const place = placeOf(op, name);
    const value = sources[place][name] ?? body[name];
    // Null counts as absent, except where it means something.
    const isAbsent = value === null && !(op.input.shape[name] as z.ZodType).safeParse(null).success;
    return [name, isAbsent ? undefined : value] as const;
  });
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}
