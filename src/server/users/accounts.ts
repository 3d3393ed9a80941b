import { sql, type Insertable, type Updateable } from 'kysely';
import { notFound } from '../../core/api/errors.ts';
import { hasStaffRights, type UserRole } from '../../core/rules/roles.ts';
import { nameKey } from '../../core/rules/text.ts';
import { endSessions } from '../auth/credentials.ts';
import { hashPassword } from '../auth/passwords.ts';
import { asFlag, type Db, type RowOf, type Tables } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import { timestamp, type Services } from '../services.ts';

interface NewUser {
  readonly email: string;
  readonly name: string;
  readonly role: UserRole;
  readonly password: string;
}

export function findUserByEmail(db: Db, email: string): Promise<RowOf<'users'> | undefined> {
  return db.selectFrom('users').selectAll().where('email', '=', email).executeTakeFirst();
}

/** A customer gets an account of their own. Staff and admins share the provider's. */
async function accountFor(
  services: Services,
  { name, role }: Pick<NewUser, 'name' | 'role'>,
): Promise<number> {
  const { db, settings } = services;
  const isProvider = hasStaffRights(role);
  const provider = db.selectFrom('customers').select('id').where('is_provider', '=', 1);
  const account =
    (isProvider && (await provider.executeTakeFirst())) ||
    (await db
      .insertInto('customers')
      .values({
        name: isProvider ? settings.brandName : name,
        is_provider: asFlag(isProvider),
        created_at: timestamp(services),
      })
      .returning('id')
      .executeTakeFirstOrThrow());
  return account.id;
}

export const EMAIL_TAKEN = { email: 'This email address already has an account.' };

export async function getUser(db: Db, id: number): Promise<RowOf<'users'>> {
  const user = await db.selectFrom('users').selectAll().where('id', '=', id).executeTakeFirst();
  if (!user) throw notFound('User');
  return user;
}

export async function updateUser(
  db: Db,
  id: number,
  values: Updateable<Tables['users']>,
): Promise<void> {
  await db.updateTable('users').set(values).where('id', '=', id).execute();
}

export async function clearMfa(db: Db, id: number): Promise<void> {
  await updateUser(db, id, { totp_secret: null, totp_pending: null });
  await db.deleteFrom('recovery_codes').where('user_id', '=', id).execute();
}

export function insertUser(
  services: Services,
  user: Omit<Insertable<Tables['users']>, 'customer_id' | 'name_key' | 'created_at'>,
): Promise<RowOf<'users'>> {
  const creation = services.db.transaction().execute(async (db) =>
    db
      .insertInto('users')
      .values({
        ...user,
        customer_id: await accountFor({ ...services, db }, user),
        name_key: nameKey(user.name),
        created_at: timestamp(services),
      })
      .returningAll()
      .executeTakeFirstOrThrow(),
  );
  return unlessTaken(creation, EMAIL_TAKEN);
}

export async function createUser(
  services: Services,
  { email, name, role, password }: NewUser,
): Promise<RowOf<'users'>> {
  return insertUser(services, { email, name, role, password_hash: await hashPassword(password) });
}

/** Also ends the user's sessions but for `kept`, and lifts the limit that the failed guesses have run into. */
export async function replacePassword(
  db: Db,
  user: RowOf<'users'>,
  password: string,
  kept?: number,
): Promise<void> {
  const password_hash = await hashPassword(password);
  const limit = `sign-in as ${user.email} `;
  await db.transaction().execute(async (trx) => {
    // An app that was set up with the old password must not be confirmed after it.
    await updateUser(trx, user.id, { password_hash, totp_pending: null });
    await endSessions(trx, user.id, kept);
    await trx
      .deleteFrom('rate_limits')
      .where(sql`substr(name, 1, ${sql.lit(limit.length)})`, '=', limit)
      .execute();
  });
}
