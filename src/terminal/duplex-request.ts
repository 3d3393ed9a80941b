import { Readable } from 'node:stream';
import type { Bytes } from '../core/api/output.ts';
import type { Transport } from '../core/client/transport.ts';

type Request = Omit<Parameters<Transport>[0], 'body'>;

/**
 * A request whose body flows while its answer arrives. It goes through Node's own client, since
 * undici holds the headers back until the body's first byte, which a silent stdin never sends.
 */
export async function duplexRequest(
  origin: string,
  { path, ...options }: Request,
  body: Bytes,
): ReturnType<Transport> {
  const { request } = await (origin.startsWith('https:')
    ? import('node:https')
    : import('node:http'));
  return new Promise((resolve, reject) => {
    const outgoing = request(origin + path, { ...options, agent: false }, (response) => {
      // An upload that has been refused need not go on.
      response.once('end', () => outgoing.destroy());
      resolve({ status: response.statusCode ?? 0, body: response });
    });
    outgoing.on('error', reject).setHeader('connection', 'keep-alive').flushHeaders();
    Readable.from(body, { objectMode: false })
      .on('error', (error) => outgoing.destroy(error))
      .pipe(outgoing);
  });
}
