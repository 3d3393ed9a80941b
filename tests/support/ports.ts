import { checkPort } from '../../src/system/sockets.ts';

// Below the range that outgoing connections use, and apart for each worker, so that a port stays
// free between choosing it and listening on it, and across a restart.
const first = 20_000 + Number(process.env.VITEST_POOL_ID ?? 0) * 1000;
let offset = 0;

/** In place of the defaults, which are on the internet: a port on this machine that nothing has. */
export const NOTHING_OUTSIDE = {
  PANEL_DNS_SERVERS: '127.0.0.1:19999',
  PANEL_ACME_DIRECTORY: 'https://127.0.0.1:19999/',
};

export async function freePort() {
  const port = first + (offset++ % 1000);
  return checkPort('127.0.0.1', port, '').catch(freePort);
}

/** A test makes as many Bolts as it needs, unless it is about the limit. */
export const TEST_SETTINGS = { ...NOTHING_OUTSIDE, PANEL_FREE_BOLTS: '-1' };
