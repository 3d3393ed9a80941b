import { pipeline } from 'node:stream/promises';
import type { FastifyReply } from 'fastify';
import { successStatus } from '../../core/api/openapi.ts';
import type { Operation } from '../../core/api/operation.ts';
import type { Bytes, Download, Page, PageMeta, Resource } from '../../core/api/output.ts';
import { encodeResource, type JsonObject } from '../../core/client/envelope.ts';
import type { ReplyMeta } from './handler.ts';

/** Parsing drops whatever the schema does not list. */
function encode(resource: Resource, row: unknown): JsonObject {
  return encodeResource(resource, resource.schema.parse(row));
}

function pageLinks({ request }: FastifyReply, meta: PageMeta): JsonObject {
  const origin = `${request.client.scheme}://${request.host}`;
  const [path, query] = request.url.split('?');
  const link = (page: number): string | null => {
    if (page < 1 || page > meta.last_page) return null;
    const parameters = new URLSearchParams(query);
    parameters.set('page', `${page}`);
    return `${origin}${path}?${parameters}`;
  };
  const { current_page: current, last_page: last } = meta;
  return { first: link(1), last: link(last), prev: link(current - 1), next: link(current + 1) };
}

async function sendStream(reply: FastifyReply, bytes: Bytes, more = {}): Promise<void> {
  reply
    .hijack()
    .raw.writeHead(200, {
      'content-type': 'application/octet-stream',
      'cache-control': 'no-store',
      ...more,
    })
    .flushHeaders();
  // If either side breaks off, the client sees a stream that has no exit frame.
  await pipeline(bytes, reply.raw).catch(() => undefined);
}

export async function writeReply(
  reply: FastifyReply,
  op: Operation,
  result: unknown,
  meta: ReplyMeta,
): Promise<unknown> {
  const { output } = op;
  reply.status(successStatus(op));
  switch (output.kind) {
    case 'one':
      return reply.send({ data: encode(output.resource, result), meta });
    case 'page': {
      const page = result as Page<unknown>;
      const data = page.rows.map((row) => encode(output.resource, row));
      return reply.send({ data, links: pageLinks(reply, page.meta), meta: page.meta });
    }
    case 'plain':
      return reply.send({ data: output.schema.parse(result), ...(meta.pending && { meta }) });
    case 'document':
      return reply.send(result);
    case 'nothing':
      // A 204 would say that it is live.
      return meta.pending ? reply.status(202).send({ meta }) : reply.send();
    case 'stream':
      return sendStream(reply, result as Bytes);
    case 'download': {
      const { name, bytes } = result as Download;
      return sendStream(reply, bytes, { 'content-disposition': `attachment; filename="${name}"` });
    }
  }
}
