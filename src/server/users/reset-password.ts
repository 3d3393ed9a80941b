import { hasStaffRights } from '../../core/rules/roles.ts';
import type { Db } from '../db/schema.ts';
import { randomPassword } from '../secrets.ts';
import { clearMfa, findUserByEmail, replacePassword } from './accounts.ts';

/** For the person at the machine, who needs no sign-in. Gives the new password. */
export async function resetStaffPassword(db: Db, email: string, chosen?: string): Promise<string> {
  const user = await findUserByEmail(db, email);
  if (!user || !hasStaffRights(user.role)) {
    const admins = await db
      .selectFrom('users')
      .select('email')
      .where('role', '=', 'admin')
      .execute();
    const known = admins.map((admin) => admin.email).join(', ');
    throw new Error(`No staff member has the address ${email}. The admins are: ${known}.`);
  }
  const password = chosen ?? randomPassword();
  await replacePassword(db, user, password);
  // This is the way back in for an admin who has lost the second factor too.
  await clearMfa(db, user.id);
  await db
    .insertInto('audit_entries')
    .values({
      created_at: new Date().toISOString(),
      actor: 'the operator',
      operation: 'users.resetPassword',
      status: 200,
      input: JSON.stringify({ email }),
      ip: 'this machine',
    })
    .execute();
  return password;
}
