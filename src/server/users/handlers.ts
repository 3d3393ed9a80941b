import { NO_MFA } from '../../core/actions/users.ts';
import { conflict, forbidden, notFound } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { usersApi, type NewUser, type User } from '../../core/api/users.ts';
import { hasStaffRights, type UserRole } from '../../core/rules/roles.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { warnOfChange } from '../account/profile.ts';
import { scanAlerts } from '../alerts/scan.ts';
import { endSessions } from '../auth/credentials.ts';
import { withLease } from '../db/leases.ts';
import type { RowOf } from '../db/schema.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { mailTo } from '../mail/outbox.ts';
import { randomPassword } from '../secrets.ts';
import type { Services } from '../services.ts';
import { clearMfa, createUser, getUser, updateUser } from './accounts.ts';
import { listUsers, showUser, STAFF_ROLES } from './list.ts';
import { removeUser } from './remove.ts';
import { mailResetLink } from './reset-link.ts';

type Helper = (input: { userId: number }, call: Call<'staff'>) => Promise<User>;

async function create(
  services: Services,
  input: ParsedInputOf<typeof usersApi.createCustomer> & { role: UserRole },
): Promise<NewUser> {
  const password = input.password ?? randomPassword();
  const user = await showUser(services.db, (await createUser(services, { ...input, password })).id);
  return input.password ? user : { ...user, password };
}

/** Or staff could take over an admin's account, and with it the role. */
function helping(help: (user: RowOf<'users'>, call: Call<'staff'>) => Promise<void>): Helper {
  return async ({ userId }, call) => {
    const user = await getUser(call.db, userId);
    const { actor } = call.caller;
    if (user.id === actor.id) throw forbidden('You cannot do this to your own user.');
    if (hasStaffRights(user.role) && actor.role !== 'admin')
      throw forbidden('Only admins can do this to staff.');
    await call.db.transaction().execute((db) => help(user, { ...call, db }));
    return showUser(call.db, userId);
  };
}

/** The caller stays, so there is always an admin left. */
async function otherStaffMember({ db, caller }: Call<'admin'>, id: number): Promise<void> {
  if (!hasStaffRights((await getUser(db, id)).role)) throw notFound('Staff member');
  if (id === caller.actor.id) throw conflict('Another admin must do this to your own user.');
  if ((await getUser(db, caller.actor.id)).role !== 'admin') throw forbidden();
}

const verify = helping(async (user, call) => {
  if (user.signup_state === 'signup_complete') return;
  await updateUser(call.db, user.id, { signup_state: 'signup_complete' });
  await mailTo(call, user.email, {
    subject: 'Your account is verified',
    paragraphs: ['You can now create your first Bolt.'],
    path: webPaths.landing,
  });
});

export const userHandlers: Handlers<typeof usersApi> = {
  listCustomers: (input, { db }) => listUsers(db, ['customer'], input),
  listStaff: (input, { db }) => listUsers(db, STAFF_ROLES, input),
  createCustomer: (input, call) => create(call, { ...input, role: 'customer' }),
  createStaff: (input, call) => create(call, input),
  show: ({ userId }, { db }) => showUser(db, userId),

  async verify(input, call) {
    const user = await verify(input, call);
    await scanAlerts(call, ['account_waiting']);
    return user;
  },

  skipPhone: helping(async (user, { db }) => {
    if (user.signup_state !== 'phone_verification_needed')
      throw conflict('The sign-up is not at the phone step.');
    await updateUser(db, user.id, { signup_state: 'intent_verification_needed', sms_code: null });
  }),

  sendResetLink: helping((user, call) =>
    mailResetLink(call, user, {
      subject: 'Set a new password',
      paragraphs: ['Support has sent you this. Your password stays as it is until you use it.'],
    }),
  ),

  resetMfa: helping(async (user, call) => {
    if (user.totp_secret === null) throw conflict(NO_MFA);
    await clearMfa(call.db, user.id);
    await endSessions(call.db, user.id);
    await warnOfChange(call, user.email, 'Support has turned off your multi-factor authentication');
  }),

  async actFor({ userId }, { db }) {
    const user = await showUser(db, userId);
    if (user.role !== 'customer') throw notFound('Customer');
    return user;
  },

  setRole: ({ userId, role }, call) =>
    withLease(call, 'staff roles', async () => {
      await otherStaffMember(call, userId);
      await updateUser(call.db, userId, { role });
      return showUser(call.db, userId);
    }),

  deleteStaff: ({ userId }, call) =>
    withLease(call, 'staff roles', async () => {
      await otherStaffMember(call, userId);
      call.meta.pending = await changeForGood(call, (db) => removeUser({ ...call, db }, userId));
    }),
};
