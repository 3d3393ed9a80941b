import { sql } from 'kysely';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import { usersApi, type User } from '../../core/api/users.ts';
import type { UserRole } from '../../core/rules/roles.ts';
import { pageOf, sorted } from '../db/lists.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { searched, searchIn } from '../db/search.ts';
import { lockTypeOf } from '../lockdowns/locked.ts';
import { getUser } from './accounts.ts';

export const STAFF_ROLES: UserRole[] = ['staff', 'admin'];

/** Of the row of `customers` in the query around it. */
export const OWNER_EMAIL = sql<string>`(select email from users where users.customer_id = customers.id order by users.id limit 1)`;

async function present(db: Db, users: RowOf<'users'>[]): Promise<User[]> {
  const accountIds = [0, ...users.map(({ customer_id }) => customer_id)];
  const accounts = await db
    .selectFrom('customers')
    .select(['id', 'name', lockTypeOf('customers.id').as('lock_type')])
    .select(
      sql`(select count(*) from bolts where customer_id = customers.id and deleted_at is null)`.as(
        'bolts',
      ),
    )
    .where('id', 'in', accountIds)
    .execute();
  const buckets = await db
    .selectFrom('buckets')
    .select(['customer_id', 'sites', 'storage', 'requests'])
    .where('customer_id', 'in', accountIds)
    .execute();
  const bucketOf = new Map(buckets.map(({ customer_id, ...shares }) => [customer_id, shares]));
  return users.map(({ id, name, email, role, mobile, country, ...user }) => {
    const account = accounts.find((row) => row.id === user.customer_id);
    return {
      ...{ id, name, email, role, mobile, country },
      signupState: user.signup_state,
      customerId: user.customer_id,
      accountName: account?.name ?? name,
      hasMfa: user.totp_secret !== null,
      lockType: account?.lock_type ?? null,
      boltCount: Number(account?.bolts ?? 0),
      bucket: bucketOf.get(user.customer_id) ?? null,
      createdAt: user.created_at,
    };
  });
}

export async function showUser(db: Db, id: number): Promise<User> {
  return (await present(db, [await getUser(db, id)]))[0] as User;
}

export async function listUsers(
  db: Db,
  roles: UserRole[],
  input: ParsedInputOf<typeof usersApi.listStaff>,
): Promise<Page<User>> {
  const { q, email, customerId, userId, show } = input;
  let query = db.selectFrom('users').selectAll().where('role', 'in', roles);
  if (email !== undefined) query = query.where('email', '=', email);
  if (customerId) query = query.where('customer_id', '=', customerId);
  if (userId) query = query.where('id', '=', userId);
  if (show === 'waiting') query = query.where('signup_state', '=', 'manual_verification_needed');
  if (show === 'locked')
    query = query.where('customer_id', 'in', db.selectFrom('lockdowns').select('customer_id'));
  const ordered = sorted(query, input, { title: 'name_key', id: 'id' });
  const search = searchIn('users', q, 'name_key', 'email', 'mobile', 'company_key');
  return pageOf(await searched(db, ordered, input, search), input, (rows) => present(db, rows));
}
