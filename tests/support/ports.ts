import { checkPort } from '../../src/system/sockets.ts';

// Below the range that outgoing connections use, and apart for each worker, so that a port stays
// free between choosing it and listening on it, and across a restart.
const first = 20_000 + Number(process.env.VITEST_POOL_ID ?? 0) * 1000;
let offset = 0;

export async function freePort() {
  const port = first + (offset++ % 1000);
  return checkPort('127.0.0.1', port, '').catch(freePort);
}
