import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { freePort } from './ports.ts';

export const S3_KEY = 'AKIATESTKEY';

/** A body that is signed as it streams comes in chunks, each after a line with its size. */
function unchunked(body) {
  const pieces = [];
  for (let at = 0; at < body.length;) {
    const start = body.indexOf('\r\n', at) + 2;
    const size = parseInt(body.toString('latin1', at, start), 16);
    pieces.push(body.subarray(start, start + size));
    at = start + size + 2;
  }
  return Buffer.concat(pieces);
}

/** The calls of Amazon S3's REST API that restic makes, for one bucket. It checks the access key and not the signature. */
export async function s3Bucket(host = '127.0.0.1', whenDone = onTestFinished) {
  const objects = new Map();
  const modified = new Date();

  function answer({ method, headers }, { pathname, searchParams }, body) {
    const key = pathname.split('/').slice(2).join('/');
    const failure = (status, code) => [status, {}, `<Error><Code>${code}</Code></Error>`];
    if (!headers.authorization?.includes(`Credential=${S3_KEY}/`))
      return failure(403, 'InvalidAccessKeyId');
    if (searchParams.has('location')) return [200, {}, '<LocationConstraint/>'];
    if (key === '') {
      const listed = [...objects].filter(([name]) => name.startsWith(searchParams.get('prefix')));
      const contents = listed.map(
        ([name, { length }]) => `<Contents><Key>${name}</Key><Size>${length}</Size></Contents>`,
      );
      return [
        200,
        {},
        `<ListBucketResult><IsTruncated>false</IsTruncated>${contents.join('')}</ListBucketResult>`,
      ];
    }
    if (method === 'DELETE') {
      objects.delete(key);
      return [204, {}];
    }
    if (method === 'PUT')
      objects.set(
        key,
        headers['x-amz-content-sha256']?.startsWith('STREAMING') ? unchunked(body) : body,
      );
    const object = objects.get(key);
    if (!object) return failure(404, 'NoSuchKey');
    const facts = {
      etag: `"${createHash('md5').update(object).digest('hex')}"`,
      'last-modified': modified.toUTCString(),
    };
    if (method === 'PUT') return [200, facts];
    const [, from = 0, to] = /bytes=(\d+)-(\d*)/.exec(headers.range) ?? [];
    const part = object.subarray(Number(from), to ? Number(to) + 1 : undefined);
    return [headers.range ? 206 : 200, { ...facts, 'content-length': part.length }, part];
  }

  const server = createServer(async (request, response) => {
    const [status, headers, body] = answer(
      request,
      new URL(request.url, 'http://s3'),
      await buffer(request),
    );
    response.writeHead(status, headers).end(body);
  });
  const port = await freePort();
  await new Promise((resolve) => server.listen(port, host, resolve));
  whenDone(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  return { objects, repository: `s3:http://${host}:${port}/backups/panel` };
}
