import * as z from 'zod';
import { converse } from '../../system/sockets.ts';
import { STATUS_PATH } from './config.ts';

const RECORD = { begin: 1, params: 4, stdin: 5, stdout: 6 } as const;
const HEADER_SIZE = 8;

function record(type: number, content: Buffer = Buffer.alloc(0)): Buffer {
  const header = Buffer.of(1, type, 0, 1, content.length >> 8, content.length & 0xff, 0, 0);
  return Buffer.concat([header, content]);
}

// Each name and value is under 128 bytes, so one byte holds its length.
const PARAMS = Object.entries({
  REQUEST_METHOD: 'GET',
  SCRIPT_NAME: STATUS_PATH,
  SCRIPT_FILENAME: STATUS_PATH,
  QUERY_STRING: 'json&full',
}).flatMap(([name, value]) => [Buffer.of(name.length, value.length), Buffer.from(name + value)]);

const STATUS_REQUEST = Buffer.concat([
  record(RECORD.begin, Buffer.of(0, 1, 0, 0, 0, 0, 0, 0)),
  record(RECORD.params, Buffer.concat(PARAMS)),
  record(RECORD.params),
  record(RECORD.stdin),
]);

function outputIn(answer: Buffer): string {
  const parts: Buffer[] = [];
  for (let at = 0; at + HEADER_SIZE <= answer.length;) {
    const end = at + HEADER_SIZE + answer.readUInt16BE(at + 4);
    if (answer[at + 1] === RECORD.stdout) parts.push(answer.subarray(at + HEADER_SIZE, end));
    at = end + answer.readUInt8(at + 6);
  }
  return Buffer.concat(parts).toString();
}

const statusPage = z.object({ accepted: z.coerce.number(), states: z.array(z.string()) });

export interface PoolStatus {
  /** Connections since the master started, our own questions included. */
  readonly accepted: number;
  /** Children at work, besides the one that answered us. */
  readonly working: number;
}

/** Asks a master over FastCGI. Gives nothing if it does not answer, as when all are at work. */
export async function askStatus(socketPath: string): Promise<PoolStatus | undefined> {
  try {
    const page = outputIn(await converse(socketPath, STATUS_REQUEST, { timeout: 2000 }));
    // Not parsed as JSON: PHP-FPM does not escape the visitors' addresses that it lists.
    const { accepted, states } = statusPage.parse({
      accepted: /"accepted conn":(\d+)/.exec(page)?.[1],
      states: [...page.matchAll(/"pid":\d+,"state":"([^"]*)"/g)].map(([, state]) => state),
    });
    // The "active processes" figure lags behind, so the children are counted one by one.
    return { accepted, working: states.filter((state) => state !== 'Idle').length - 1 };
  } catch {
    return undefined;
  }
}
