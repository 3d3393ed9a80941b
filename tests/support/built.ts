import { getPriority, setPriority } from 'node:os';
import { build } from '../../scripts/checkout.js';
import { makeEmptyMariadb } from './empty-mariadb.ts';

/** These tests run the built program, so it must be as new as the source. */
export default async function setup() {
  if (process.env.CI && process.getuid() !== 0) {
    throw new Error('Under CI the tests run as root: some of what they prove holds only there.');
  }
  build();
  // Sites' PHP runs at nice 18, and would be starved by tests and browsers that did not.
  setPriority(Math.max(getPriority(), 18));
  return makeEmptyMariadb();
}
