import { UnreachableError } from '../../src/core/api/errors.ts';
import type { Transport } from '../../src/core/client/transport.ts';

async function* chunksOf(response: Response): AsyncGenerator<Uint8Array> {
  yield new Uint8Array(await response.arrayBuffer());
}

/** The session is an HttpOnly cookie, so no script here ever holds a token. */
export const browserTransport: Transport = async ({ path, body, ...request }) => {
  try {
    const response = await fetch(path, {
      ...request,
      body: typeof body === 'string' || body instanceof Blob ? body : undefined,
    });
    return { status: response.status, body: chunksOf(response) };
  } catch (error) {
    throw new UnreachableError('The server does not answer. Check your connection.', {
      cause: error,
    });
  }
};
