import { hasStaffRights, type UserRole } from '../../core/rules/roles.ts';
import { nameKey } from '../../core/rules/text.ts';
import { hashPassword } from '../auth/passwords.ts';
import { asFlag, type Db, type RowOf } from '../db/schema.ts';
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
async function accountFor(services: Services, { name, role }: NewUser): Promise<number> {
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

export async function createUser(services: Services, user: NewUser): Promise<RowOf<'users'>> {
  const { email, name, role } = user;
  const password_hash = await hashPassword(user.password);
  const creation = services.db.transaction().execute(async (db) =>
    db
      .insertInto('users')
      .values({
        customer_id: await accountFor({ ...services, db }, user),
        email,
        name,
        name_key: nameKey(name),
        role,
        password_hash,
        created_at: timestamp(services),
      })
      .returningAll()
      .executeTakeFirstOrThrow(),
  );
  return unlessTaken(creation, { email: 'This email address already has an account.' });
}

/** Also ends the user's sessions and lifts the limit that the failed guesses have run into. */
export async function replacePassword(
  db: Db,
  user: RowOf<'users'>,
  password: string,
): Promise<void> {
  const password_hash = await hashPassword(password);
  await db.transaction().execute(async (trx) => {
    await trx.updateTable('users').set({ password_hash }).where('id', '=', user.id).execute();
    const credentials = trx.deleteFrom('credentials').where('user_id', '=', user.id);
    await credentials.where('kind', '!=', 'token').execute();
    await trx
      .deleteFrom('rate_limits')
      .where('name', 'like', `sign-in as ${user.email} %`)
      .execute();
  });
}
