import { PassThrough, Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { receiveParcel, sendParcel } from '../../../../src/agent/overwrite/parcels.ts';
import { BROKEN_OFF } from '../../../../src/host/overwrite.ts';

function connection(input) {
  const output = Object.assign(new PassThrough(), { flushHeaders() {} });
  return { input, output, signal: new AbortController().signal };
}

async function parcelOf(content) {
  const streams = connection();
  return (await Promise.all([buffer(streams.output), sendParcel(streams, content)]))[0];
}

async function answersTo(pieces) {
  const streams = connection(Readable.from(pieces));
  const use = async (content) => ({ got: await text(content) });
  const [lines] = await Promise.all([text(streams.output), receiveParcel(streams, use)]);
  return lines.trim().split('\n').map(JSON.parse);
}

async function* twoPieces(report) {
  yield Buffer.from('one\n');
  report({ line: 'Half of the café' });
  yield Buffer.from('two');
}

it('brings content and reports, however the bytes are split', async () => {
  const parcel = await parcelOf(twoPieces);
  for (const pieces of [[parcel], [...parcel].map((byte) => Buffer.from([byte]))])
    expect(await answersTo(pieces)).toEqual([
      { report: { line: 'Half of the café' } },
      { result: { got: 'one\ntwo' } },
    ]);
});

it('never passes for whole when it is cut off, at whichever byte', async () => {
  const parcel = await parcelOf(twoPieces);
  for (let length = 0; length < parcel.length; length++)
    expect((await answersTo([parcel.subarray(0, length)])).at(-1).message).toBe(BROKEN_OFF);
});

it('carries the reason why its sender failed in the middle', async () => {
  const parcel = await parcelOf(async function* () {
    yield Buffer.from('one');
    throw new Error('A file cannot be read.');
  });
  expect(await answersTo([parcel])).toEqual([{ message: 'A file cannot be read.', away: false }]);
});

it('is made no faster than it is read', async () => {
  const streams = connection();
  let [made, read, ahead] = [0, 0, 0];
  const sent = sendParcel(streams, async function* () {
    for (; made < 100_000_000; made += 1_000_000) yield Buffer.alloc(1_000_000);
  });
  for await (const { length } of streams.output) {
    ahead = Math.max(ahead, made - (read += length));
    await new Promise(setImmediate);
  }
  await sent;
  expect([read > made, ahead < 4_000_000]).toEqual([true, true]);
});
