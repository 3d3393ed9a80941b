import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { buffer } from 'node:stream/consumers';

/** A visitor's request to a site. It goes to this machine, since Node cannot resolve *.localhost. */
export function visit(address, { method = 'GET', headers = {}, body, ...options } = {}) {
  const url = new URL(address);
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  const target = {
    host: '127.0.0.1',
    port: url.port,
    path: url.pathname + url.search,
    servername: url.hostname,
  };
  return new Promise((resolve, reject) => {
    const request = send({
      ...target,
      method,
      headers: { host: url.host, ...headers },
      agent: false,
      ...options,
    });
    request.on('response', (response) => {
      const { statusCode: status, headers } = response;
      buffer(response).then(
        (bytes) =>
          resolve({ status, headers, cache: headers['x-cache'], bytes, text: bytes.toString() }),
        reject,
      );
    });
    request.on('error', reject).end(body);
  });
}

export async function textAt(address, options) {
  return (await visit(address, options).catch((error) => ({ text: error.message }))).text;
}
