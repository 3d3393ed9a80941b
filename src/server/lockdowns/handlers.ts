import { sql } from 'kysely';
import { invalid, notFound } from '../../core/api/errors.ts';
import { FIRST_PAGE } from '../../core/api/inputs.ts';
import { lockdownsApi, type Lockdown, type LockType } from '../../core/api/lockdowns.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import { scanAlerts } from '../alerts/scan.ts';
import { contains, pageOf, sorted } from '../db/lists.ts';
import type { Db } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { cancelJobs } from '../jobs/enqueue.ts';
import { mailOwner } from '../mail/outbox.ts';
import { replaceKeysSeenBy } from '../members/revoke.ts';
import { timestamp, type Services } from '../services.ts';

// A lockdown is one record, which the specs and the access check read. It changes nothing else of
// the customer's, so lifting it leaves everything as it was.

const LETTERS = {
  hard: 'Your sites are offline, and SSH, SFTP, the panel and your tokens are closed.',
  soft: 'Your sites serve on. SSH, SFTP, the panel and your tokens are closed.',
};

function list(
  { q, customerId, email, ...input }: ParsedInputOf<typeof lockdownsApi.list>,
  { db }: Services,
): Promise<Page<Lockdown>> {
  let query = db
    .selectFrom('lockdowns')
    .innerJoin('users', 'users.customer_id', 'lockdowns.customer_id')
    .selectAll('lockdowns')
    .select(['users.name', 'users.email'])
    .where(contains(q, 'name_key', 'email', sql`lower(comment)`));
  if (customerId) query = query.where('lockdowns.customer_id', '=', customerId);
  if (email !== undefined) query = query.where('email', '=', email);
  return pageOf(sorted(query, input, { title: 'name_key', id: 'lockdowns.id' }), input, (rows) =>
    rows.map((row) => ({
      ...row,
      id: row.customer_id,
      customerName: row.name,
      lockType: row.lock_type,
      by: row.created_by,
      createdAt: row.created_at,
    })),
  );
}

async function show(services: Services, customerId: number): Promise<Lockdown> {
  const [lockdown] = (await list({ ...FIRST_PAGE, customerId }, services)).rows;
  if (!lockdown) throw notFound('Lockdown');
  return lockdown;
}

/** The customer's own sites, and those of others that the customer's keys or password open. */
async function sitesTouched(db: Db, customerId: number): Promise<number[]> {
  const users = db.selectFrom('users').select('id').where('customer_id', '=', customerId);
  const own = db
    .selectFrom('sites')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .select('sites.id')
    .where('customer_id', '=', customerId);
  const shared = db
    .selectFrom('sites')
    .innerJoin('bolt_members', 'bolt_members.bolt_id', 'sites.bolt_id')
    .select('sites.id')
    .where('user_id', 'in', users);
  return (await own.union(shared).execute()).map(({ id }) => id);
}

async function stopJobs(services: Services, customerId: number): Promise<void> {
  const bolts = services.db.selectFrom('bolts').select('id').where('customer_id', '=', customerId);
  for (const { id } of await bolts.execute()) await cancelJobs(services, 'bolt_id', id);
}

/** Writes the record, tells the customer, and has the machines follow. */
async function apply(
  call: Call<'staff'>,
  customerId: number,
  type: LockType | undefined,
  write: (db: Db) => Promise<unknown>,
): Promise<void> {
  call.meta.pending = await changeForGood(call, async (db) => {
    await write(db);
    if (type === 'hard') await stopJobs({ ...call, db }, customerId);
    await mailOwner(
      { ...call, db },
      customerId,
      type
        ? {
            subject: 'Your account is locked',
            paragraphs: [LETTERS[type], 'Please contact support.'],
          }
        : { subject: 'Your account is open again', paragraphs: ['Everything is as it was.'] },
    );
    return sitesTouched(db, customerId);
  });
  await scanAlerts(call, ['lockdown']);
}

export const lockdownHandlers: Handlers<typeof lockdownsApi> = {
  list,

  async create({ customerId, lockType, comment }, call) {
    const customer = await call.db
      .selectFrom('customers')
      .select('is_provider')
      .where('id', '=', customerId)
      .executeTakeFirst();
    if (!customer) throw invalid({ customerId: 'Please select customer' });
    if (customer.is_provider) throw invalid({ customerId: 'Staff cannot be locked down.' });
    const row = {
      customer_id: customerId,
      lock_type: lockType,
      comment,
      created_by: call.caller.actor.email,
      created_at: timestamp(call),
    };
    await apply(call, customerId, lockType, async (db) => {
      await unlessTaken(db.insertInto('lockdowns').values(row).execute(), {
        customerId: 'This customer is locked down already. Switch or lift that lockdown.',
      });
      await replaceKeysSeenBy({ ...call, db }, customerId);
    });
    return show(call, customerId);
  },

  async update({ customerId, lockType, comment }, call) {
    const before = await show(call, customerId);
    const write = (db: Db): Promise<unknown> =>
      db
        .updateTable('lockdowns')
        .set({ lock_type: lockType, comment: comment ?? before.comment })
        .where('customer_id', '=', customerId)
        .executeTakeFirstOrThrow();
    if (lockType && lockType !== before.lockType) await apply(call, customerId, lockType, write);
    else await write(call.db);
    return show(call, customerId);
  },

  async lift({ customerId }, call) {
    await show(call, customerId);
    await apply(call, customerId, undefined, (db) =>
      db.deleteFrom('lockdowns').where('customer_id', '=', customerId).execute(),
    );
  },
};
