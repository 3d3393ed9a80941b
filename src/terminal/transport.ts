import { setFlagsFromString } from 'node:v8';
import request from 'undici/lib/api/api-request.js';
import Connection from 'undici/lib/dispatcher/client.js';
import { UnreachableError } from '../core/api/errors.ts';
import type { Bytes } from '../core/api/output.ts';
import type { Transport } from '../core/client/transport.ts';
import { MINUTE } from '../core/rules/dates.ts';
import { messageOf } from '../core/rules/text.ts';
import { duplexRequest } from './duplex-request.ts';
import { UsageError } from './errors.ts';

// undici's parser is WebAssembly. V8 would optimise it in the background, and wait for that to
// finish before a command may exit.
setFlagsFromString('--no-wasm-dynamic-tiering');
setFlagsFromString('--no-wasm-tier-up');

const LOCAL_HOST = /^(localhost|127\.[\d.]+|\[::1\]|[^:/]+\.localhost)(:|\/|$)/i;

/** A server's address as people paste it: with or without a scheme, a last slash or `/v1`. */
export function serverUrl(typed: string): string {
  const text = typed.trim();
  const full = text.includes('://')
    ? text
    : `${LOCAL_HOST.test(text) ? 'http' : 'https'}://${text}`;
  if (!/^https?:/i.test(full) || !URL.canParse(full)) {
    throw new UsageError(
      `"${typed}" is not a server's address. Give one like https://panel.example.com`,
    );
  }
  return new URL(full).origin;
}

function reasonOf(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ECONNREFUSED') return 'nothing listens there. Is `panel serve` running?';
  return code === 'ENOTFOUND' ? 'there is no such host.' : `${messageOf(error) || code}.`;
}

export function httpTransport(url: string, token?: string): Transport {
  // Node does not resolve *.localhost, though browsers and curl do.
  const origin = url.replace(/\/\/[^/:]+\.localhost(?=:|$)/, '//localhost');
  const authorization: Record<string, string> =
    token === undefined ? {} : { authorization: `Bearer ${token}` };
  // One connection for each request in flight, so that a slow call never holds up another.
  const idle: Connection[] = [];
  return async ({ method, path, headers, body, signal }) => {
    const head = {
      method,
      path,
      signal,
      headers: { accept: 'application/json', ...authorization, ...headers },
    };
    try {
      if (typeof body === 'object') return await duplexRequest(origin, head, body as Bytes);
      const connection = idle.pop() ?? new Connection(origin, { bodyTimeout: 0 });
      const response = await request.call(connection, {
        ...head,
        body,
        headersTimeout: 2 * MINUTE,
      });
      response.body.once('end', () => idle.push(connection));
      return { status: response.statusCode, headers: response.headers, body: response.body };
    } catch (error) {
      // The file that was being sent could not be read.
      if (error instanceof UsageError) throw error;
      throw new UnreachableError(`Cannot reach ${url}: ${reasonOf(error)}`, { cause: error });
    }
  };
}
