import type { FastifyReply } from 'fastify';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

interface WebFile {
  readonly content: Buffer;
  gzipped?: Buffer;
}

export type WebFiles = ReadonlyMap<string, WebFile>;

/** Held in memory, since a server that has given up root may no longer reach its own package. */
export function loadWebFiles(folder: string): WebFiles {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return new Map(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [
        `/${name.replaceAll('\\', '/')}`,
        { content: readFileSync(join(folder, name)) },
      ]),
  );
}

/** Any path that is not a file is a page of the panel, which does its own routing. */
export function sendWebFile(reply: FastifyReply, files: WebFiles, path: string): FastifyReply {
  const hashed = path.startsWith('/assets/');
  const name = hashed || files.has(path) ? path : '/index.html';
  const file = files.get(name);
  if (!file) return reply.status(404).type('text/plain').send('Not found');
  reply
    .type(TYPES[extname(name)] ?? 'application/octet-stream')
    .header('cache-control', hashed ? 'public, max-age=31536000, immutable' : 'no-cache')
    .header('vary', 'accept-encoding');
  if (!reply.request.headers['accept-encoding']?.includes('gzip')) return reply.send(file.content);
  return reply.header('content-encoding', 'gzip').send((file.gzipped ??= gzipSync(file.content)));
}
