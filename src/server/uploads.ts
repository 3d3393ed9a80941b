import { randomUUID } from 'node:crypto';
import { Transform, type Readable } from 'node:stream';
import { ApiError } from '../core/api/errors.ts';
import { MEBIBYTE } from '../core/rules/units.ts';
import type { Call, Exchange } from './http/handler.ts';
import type { AgentClient } from './servers/agent-client.ts';

export function tooLarge(megabytes: number): ApiError {
  return new ApiError(413, `The upload is larger than ${megabytes} MB.`);
}

/** The request's raw body, which fails once it passes the limit. */
export function boundedBody({ headers, body }: Exchange, megabytes: number): Readable {
  if (Number(headers['content-length']) > megabytes * MEBIBYTE) throw tooLarge(megabytes);
  let size = 0;
  const counted = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      size += chunk.length;
      done(size > megabytes * MEBIBYTE ? tooLarge(megabytes) : null, chunk);
    },
  });
  // The rest is read and dropped, so that the answer gets through.
  counted.once('error', () => body.unpipe().resume());
  return body
    .on('error', () => counted.destroy(new ApiError(400, 'The upload was broken off.')))
    .pipe(counted);
}

/** Streams the body to the machine that will use it, and gives its key there. */
export async function passUpload({ http, settings }: Call, agent: AgentClient): Promise<string> {
  const upload = randomUUID();
  const answer = await agent.stream(
    'upload',
    { upload },
    boundedBody(http, settings.uploadMegabytes),
    http.signal,
  );
  answer.resume();
  return upload;
}
