import { UnreachableError } from '../../src/core/api/errors.ts';
import type { HttpRequest, Transport } from '../../src/core/client/transport.ts';

async function* chunksOf(response: Response): AsyncGenerator<Uint8Array> {
  yield new Uint8Array(await response.arrayBuffer());
}

/** `fetch` cannot tell how far an upload has come. */
function upload(
  { method, path, headers, signal, onSent }: HttpRequest,
  file: Blob,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, path);
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded }) => onSent?.(loaded);
    request.onload = () =>
      resolve(new Response(request.responseText || null, { status: request.status }));
    request.onerror = request.onabort = () => reject(new Error('The upload was broken off.'));
    signal?.addEventListener('abort', () => request.abort());
    request.send(file);
  });
}

/** The session is an HttpOnly cookie, so no script here ever holds a token. */
export const browserTransport: Transport = async (request) => {
  const { method, path, headers, body, signal } = request;
  try {
    const response = await (body instanceof Blob
      ? upload(request, body)
      : fetch(path, {
          method,
          headers,
          signal,
          body: typeof body === 'string' ? body : undefined,
        }));
    return { status: response.status, body: chunksOf(response) };
  } catch (error) {
    throw new UnreachableError('The server does not answer. Check your connection.', {
      cause: error,
    });
  }
};
