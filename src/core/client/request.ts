import { placeOf, prefixesOf, type Operation } from '../api/operation.ts';
import type { JsonObject } from './envelope.ts';
import type { HttpRequest } from './transport.ts';

function queryValue(value: unknown): string {
  return String(typeof value === 'boolean' ? Number(value) : value);
}

/** Spreads a flat input over the path, the query and the body. */
export function buildRequest(op: Operation, input: JsonObject, asStaff: boolean): HttpRequest {
  const query = new URLSearchParams();
  const attributes: JsonObject = {};
  let path = op.path;
  for (const [name, value] of Object.entries(input)) {
    if (value === undefined) continue;
    const place = placeOf(op, name);
    if (place === 'path') path = path.replace(`{${name}}`, encodeURIComponent(queryValue(value)));
    else if (place === 'body') attributes[name] = value;
    else for (const item of [value].flat()) query.append(name, queryValue(item));
  }
  const prefix = prefixesOf(op).at(asStaff ? -1 : 0);
  const target = `/v1/${prefix}${path}${query.size > 0 ? `?${query}` : ''}`;
  if (Object.keys(attributes).length === 0) return { method: op.method, path: target, headers: {} };
  return {
    method: op.method,
    path: target,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(op.flatBody ? attributes : { data: { attributes } }),
  };
}
