import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll } from 'vitest';
import { closeServer } from '../../src/system/sockets.ts';
import { freePort } from './ports.ts';
/** A call of the admin's. */
export function asAdmin(server) {
  return (op, input = {}) => server.admin.client.call(op, input);
}

/** What a call is refused with. */
export function refusalOf(call) {
  return call.then(
    () => 'not refused',
    ({ status, code, message }) => ({ status, code, message }),
  );
}

/** A web server on this machine that keeps what it is sent, and answers with `status`. */
export function useReceiver(onListening) {
  const receiver = { received: [], status: 200 };
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    receiver.received.push({ url, headers, body: await text(request), status: receiver.status });
    response.writeHead(receiver.status).end('from the other machine');
  });
  beforeAll(async () => {
    await once(server.listen(await freePort(), '127.0.0.1'), 'listening');
    receiver.url = `http://127.0.0.1:${server.address().port}`;
    onListening?.(receiver.url);
  });
  afterAll(() => closeServer(server));
  return receiver;
}
