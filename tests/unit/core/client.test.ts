import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ApiError, UnreachableError } from '../../../src/core/api/errors.ts';
import { decodeError } from '../../../src/core/client/envelope.ts';
import { detourFor, errorText, loginErrorText } from '../../../src/core/client/error-text.ts';
import { frameHeader, readFrames } from '../../../src/core/client/frames.ts';
import { watchJob } from '../../../src/core/client/jobs.ts';

describe('error text', () => {
  test.each([
    [404, { message: 'Site not found' }, 'Resource not found'],
    [
      422,
      { message: 'From the message', errors: [{ title: 'T', detail: 'D' }] },
      'From the message',
    ],
    [
      422,
      {
        errors: [
          { title: 'First', detail: 'one' },
          { title: 'Second', detail: 'two' },
        ],
      },
      'First one\nSecond two',
    ],
    [500, undefined, 'Unexpected error'],
    [500, { errors: 'odd' }, 'Unexpected error'],
  ])('%i %j', (status, body, text) => {
    expect(errorText(decodeError(status, body))).toBe(text);
  });

  test('at login', () => {
    const errors = [
      decodeError(401, {}),
      decodeError(429, { message: 'Wait' }),
      decodeError(500, {}),
      new UnreachableError('No answer.'),
    ];
    expect(errors.map(loginErrorText)).toEqual([
      'Invalid email or password. Please try again or reset your password.',
      'Wait',
      'Authentication unsuccessful',
      'Unknown error. No answer.',
    ]);
  });

  test.each([
    [401, {}, 'login'],
    [403, { code: 403001 }, 'blocked'],
    [403, { code: 403002 }, 'blocked'],
    [403, {}, undefined],
    [404, { title: 'Invalid URI' }, 'landing'],
    [404, {}, undefined],
  ])('%i %j leads to %s', (status, particulars, detour) => {
    expect(detourFor(new ApiError(status, '', particulars))).toBe(detour);
  });
});

test('frames come out whole however the stream is cut', async () => {
  const frames = fc.array(
    fc.tuple(fc.constantFrom('stdout', 'stderr'), fc.uint8Array({ maxLength: 40 })),
  );
  const property = fc.asyncProperty(frames, fc.integer({ min: 1, max: 30 }), async (sent, size) => {
    const wire = Buffer.concat(
      sent.flatMap(([channel, bytes]) => [frameHeader(channel, bytes.length), bytes]),
    );
    const chunks = Array.from({ length: Math.ceil(wire.length / size) }, (_, i) =>
      wire.subarray(i * size, (i + 1) * size),
    );
    const received = [];
    for await (const { channel, payload } of readFrames(chunks))
      received.push(...[...payload].map((byte) => [channel, byte]));
    expect(received).toEqual(
      sent.flatMap(([channel, bytes]) => [...bytes].map((byte) => [channel, byte])),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

describe('watching a job', () => {
  function watchAfter(...statuses) {
    const call = async () => {
      if (statuses.length > 0) throw new ApiError(statuses.shift(), 'No answer.');
      return { status: 'completed' };
    };
    return watchJob({ call }, 1, { clock: { sleep: async () => undefined } });
  }

  test("outlasts a server's or a proxy's passing errors", async () => {
    expect(await watchAfter(500, 502, 503, 504)).toEqual({ status: 'completed' });
  });

  test('ends at a refusal, and at errors that do not pass', async () => {
    await expect(watchAfter(404)).rejects.toThrow('No answer.');
    await expect(watchAfter(...Array(16).fill(500))).rejects.toThrow('No answer.');
  });
});
