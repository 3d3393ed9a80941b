import { randomUUID } from 'node:crypto';
import { conflict } from '../../core/api/errors.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { repeat, waitUntil } from '../../system/waiting.ts';
import { timestamp, type Services } from '../services.ts';

const LIFETIME = 15 * SECOND;
const LONGEST_WAIT = 45 * SECOND;

export interface Lease {
  release(): Promise<void>;
}

/** Takes all of the locks or none. They are renewed while we live, and lapse if we die. */
export async function tryLease(services: Services, names: string[]): Promise<Lease | undefined> {
  const { db, log } = services;
  const holder = randomUUID();
  const drop = (): Promise<unknown> =>
    db.deleteFrom('leases').where('holder', '=', holder).execute();
  for (const name of names) {
    const held = { holder, expires_at: timestamp(services, LIFETIME) };
    const taken = await db
      .insertInto('leases')
      .values({ name, ...held })
      .onConflict((taken) =>
        taken.column('name').doUpdateSet(held).where('leases.expires_at', '<', timestamp(services)),
      )
      .returning('name')
      .executeTakeFirst();
    if (!taken) return void (await drop());
  }
  const renew = async (): Promise<void> => {
    const expires_at = timestamp(services, LIFETIME);
    await db.updateTable('leases').set({ expires_at }).where('holder', '=', holder).execute();
  };
  const renewal = repeat(LIFETIME / 3, renew, (error) =>
    log.error('A lease was not renewed', error),
  );
  return {
    release: () =>
      renewal
        .stop()
        .then(drop)
        .then(() => undefined),
  };
}

export async function withLease<T>(
  services: Services,
  name: string,
  task: () => Promise<T>,
): Promise<T> {
  let lease: Lease | undefined;
  await waitUntil(async () => Boolean((lease = await tryLease(services, [name]))), LONGEST_WAIT);
  if (!lease) throw conflict('Another change to this is still under way. Try again in a moment.');
  try {
    return await task();
  } finally {
    await lease.release();
  }
}
