import { expect } from 'vitest';
import { MINUTE } from '../../src/core/rules/dates.ts';
import { refusalOf } from './staff.ts';

/** The first attempt's count is raised to one below the limit, which spares making all the others. */
export async function expectRateLimit(server, { name, allowed, window }, attempt) {
  const isLimited = async () => (await refusalOf(attempt())).status === 429;
  expect(await isLimited()).toBe(false);
  await server.services.db
    .updateTable('rate_limits')
    .set({ count: allowed - 1 })
    .where('name', 'like', `${name}%`)
    .execute();
  expect(await isLimited()).toBe(false);
  server.advanceClock(window - 2 * MINUTE);
  expect(await refusalOf(attempt())).toMatchObject({
    status: 429,
    message: expect.stringContaining(`More than ${allowed} `),
  });
  server.advanceClock(2 * MINUTE);
  expect(await isLimited()).toBe(false);
}
