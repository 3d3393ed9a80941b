import { it } from 'vitest';

/** `npm run test:long` adds the further turns of what `npm test` shows once. */
export const IS_LONG = process.env.TEST_LONG === '1';

export const itWhenLong = it.runIf(IS_LONG);
