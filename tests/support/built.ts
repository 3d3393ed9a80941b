import { build } from '../../scripts/checkout.js';

/** These tests run the built program, so it must be as new as the source. */
export default function setup() {
  if (process.env.CI && process.getuid() !== 0) {
    throw new Error('Under CI the tests run as root: some of what they prove holds only there.');
  }
  build();
}
