import { beforeAll, beforeEach } from 'vitest';
import { guestClient } from '../../src/terminal/session.ts';
import { createBolt } from '../support/api-server.ts';
import { useBilling } from '../support/billing.ts';
import { unique } from '../support/people.ts';

export const CRONJOB = { schedule: '0 0 1 1 *', command: 'true' };
export const guest = (op, input) => guestClient(server.url).call(op, input);
export const address = () => `${unique('someone')}@example.com`;

export let books, server, db, owner, site;
export const call = (op, input) =>
  owner.call(op, { siteId: site.id, boltId: site.boltId, ...input });
export const own = (op, input) => owner.inPerson.call(op, input);

/** One customer, with a new site and no counted attempts for each test. */
export function useEdgeScene() {
  books = useBilling();
  ({ server } = books);
  beforeAll(async () => void (owner = await books.regular()));
  beforeEach(async () => {
    ({ db } = server.services);
    await db.deleteFrom('rate_limits').execute();
    ({ site } = await createBolt(owner));
  });
}

export const newest = (table) =>
  db.selectFrom(table).selectAll().orderBy('id', 'desc').executeTakeFirstOrThrow();
