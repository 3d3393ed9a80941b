import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import type { NewUser, User, usersApi } from '../../core/api/users.ts';
import type { UserRole } from '../../core/rules/roles.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { contains, pageOf, sorted } from '../db/lists.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Handlers } from '../http/handler.ts';
import { mailTo } from '../mail/outbox.ts';
import { randomPassword } from '../secrets.ts';
import type { Services } from '../services.ts';
import { createUser, getUser, updateUser } from './accounts.ts';

function present({
  id,
  name,
  email,
  role,
  customer_id,
  created_at,
  signup_state,
}: RowOf<'users'>): User {
  return {
    id,
    name,
    email,
    role,
    signupState: signup_state,
    customerId: customer_id,
    createdAt: created_at,
  };
}

function list(
  db: Db,
  roles: UserRole[],
  input: ParsedInputOf<typeof usersApi.listStaff>,
): Promise<Page<User>> {
  const { q, email, customerId } = input;
  let query = db.selectFrom('users').selectAll().where('role', 'in', roles);
  if (email !== undefined) query = query.where('email', '=', email);
  if (customerId) query = query.where('customer_id', '=', customerId);
  const matching = query.where(contains(q, 'name_key', 'email'));
  const ordered = sorted(matching, input, { title: 'name_key', id: 'id' });
  return pageOf(ordered, input, (rows) => rows.map(present));
}

async function create(
  services: Services,
  input: ParsedInputOf<typeof usersApi.createCustomer> & { role: UserRole },
): Promise<NewUser> {
  const password = input.password ?? randomPassword();
  const user = present(await createUser(services, { ...input, password }));
  return input.password ? user : { ...user, password };
}

export const userHandlers: Handlers<typeof usersApi> = {
  listCustomers: (input, { db }) => list(db, ['customer'], input),
  listStaff: (input, { db }) => list(db, ['staff', 'admin'], input),
  createCustomer: (input, call) => create(call, { ...input, role: 'customer' }),
  show: async ({ userId }, { db }) => present(await getUser(db, userId)),
  async verify({ userId }, call) {
    const user = await getUser(call.db, userId);
    await updateUser(call.db, userId, { signup_state: 'signup_complete' });
    if (user.signup_state !== 'signup_complete')
      await mailTo(call, user.email, {
        subject: 'Your account is verified',
        paragraphs: ['You can now create your first Bolt.'],
        path: webPaths.landing,
      });
    return present({ ...user, signup_state: 'signup_complete' });
  },
  createStaff: (input, call) => create(call, input),
};
