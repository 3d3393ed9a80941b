import { ACTING_FOR_HEADER } from '../api/auth.ts';
import { ApiError } from '../api/errors.ts';
import type { InputOf, Operation, ResultOf } from '../api/operation.ts';
import type { Output } from '../api/output.ts';
import { decodeError, decodeResource, isObject, objectOf, type JsonObject } from './envelope.ts';
import { buildRequest } from './request.ts';
import {
  parseJson,
  readText,
  type RawBody,
  type Transport,
  type HttpRequest,
} from './transport.ts';

export interface Reply<Result> {
  readonly data: Result;
  /** Why the change is saved but not live yet. */
  readonly pending?: string;
  /** The job that finishes the work. */
  readonly jobId?: number;
}

export interface CallOptions extends Pick<HttpRequest, 'onSent'> {
  readonly signal?: AbortSignal;
  /** The raw input of a stream or an upload. */
  readonly body?: RawBody;
}

export interface Client {
  /** Staff and admins call the `admin/` twins. */
  readonly asStaff: boolean;
  /** The customer whom a staff member is acting for. */
  readonly actsFor?: number;
  /** The same staff member, with that customer's rights and view. */
  actingFor(customerId: number): Client;
  send<Op extends Operation>(
    op: Op,
    input: InputOf<Op>,
    options?: CallOptions,
  ): Promise<Reply<ResultOf<Op>>>;
  call<Op extends Operation>(
    op: Op,
    input: InputOf<Op>,
    options?: CallOptions,
  ): Promise<ResultOf<Op>>;
}

function decode(output: Output<unknown>, body: JsonObject): unknown {
  switch (output.kind) {
    case 'one':
      return decodeResource(output.resource, body.data);
    case 'page': {
      const rows = (body.data as unknown[]).map((row) => decodeResource(output.resource, row));
      return { rows, meta: body.meta };
    }
    case 'document':
      return body;
    default:
      return body.data;
  }
}

export function actingTransport(transport: Transport, customerId: number): Transport {
  return (request) =>
    transport({
      ...request,
      headers: { ...request.headers, [ACTING_FOR_HEADER]: `${customerId}` },
    });
}

export function createClient(transport: Transport, asStaff = false, actsFor?: number): Client {
  async function exchange(
    op: Operation,
    input: JsonObject,
    options: CallOptions = {},
  ): Promise<Reply<unknown>> {
    const request = buildRequest(op, input, asStaff || actsFor !== undefined);
    const upload = options.body && {
      body: options.body,
      onSent: options.onSent,
      headers: { 'content-type': 'application/octet-stream' },
    };
    const {
      status,
      headers,
      body: bytes,
    } = await transport({ ...request, signal: options.signal, ...upload });
    if (status < 300 && op.output.kind === 'stream') return { data: bytes };
    if (status < 300 && op.output.kind === 'download') {
      const name = /filename="(\w[\w.-]*)"/.exec(String(headers?.['content-disposition']))?.[1];
      return { data: { name: name ?? 'download', bytes } };
    }
    const body = parseJson(await readText(bytes));
    if (status >= 300) throw decodeError(status, body);
    const { pending, jobId } = objectOf(objectOf(body).meta) as Omit<Reply<unknown>, 'data'>;
    if (op.output.kind === 'nothing') return { data: undefined, pending };
    if (!isObject(body) || (op.output.kind !== 'document' && !('data' in body))) {
      throw new ApiError(status, 'Could not read response from the server.');
    }

    return { data: decode(op.output, body), pending, jobId };
  }
  const send = exchange as Client['send'];
  const actingFor = (customerId: number): Client =>
    createClient(actingTransport(transport, customerId), false, customerId);
  return { asStaff, actsFor, actingFor, send, call: async (...args) => (await send(...args)).data };
}
