import { accountApi } from '../../core/api/account.ts';
import { conflict, forbidden, notFound } from '../../core/api/errors.ts';
import { whyNotDeletable } from '../../core/rules/accounts.ts';
import { DAY } from '../../core/rules/dates.ts';
import { splitName } from '../../core/rules/names.ts';
import { nameKey } from '../../core/rules/text.ts';
import { issueOneTime } from '../auth/credentials.ts';
import { mfaHandlers } from '../auth/mfa.ts';
import { confirmPassword } from '../auth/sign-in.ts';
import { ownershipLease } from '../bolts/free-limit.ts';
import { withLease } from '../db/leases.ts';
import { contains, pageOf } from '../db/lists.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Handlers } from '../http/handler.ts';
import { mailTo } from '../mail/outbox.ts';
import { timestamp } from '../services.ts';
import { countMailTo, verifyLink } from '../signup/handlers.ts';
import { countryNamed, mobileNumber } from '../signup/places.ts';
import { findUserByEmail, replacePassword, updateUser } from '../users/accounts.ts';
import { removeUser } from '../users/remove.ts';
import { pictureHandlers } from './picture.ts';
import { feedbackSignIn } from './portals.ts';
import { changeCustomer, showCustomer, showProfile, warnOfChange } from './profile.ts';

type Account = Handlers<typeof accountApi>;

const update: Account['update'] = async ({ firstname, lastname, ...input }, call) => {
  const { actor } = call.caller;
  const { first, rest } = splitName(actor.name);
  const name = `${firstname ?? first} ${lastname ?? rest}`.trim();
  const country = input.country ? countryNamed(input.country) : actor.country;
  const mobile = input.mobile === undefined ? actor.mobile : mobileNumber(input.mobile, country);
  await call.db.transaction().execute(async (db) => {
    await updateUser(db, actor.id, {
      name,
      name_key: nameKey(name),
      country,
      mobile,
      ...(mobile !== actor.mobile && { sms_code: null }),
    });
    await changeCustomer(db, { ...actor, name }, {});
  });
  return showProfile(call);
};

/** An address that is taken is told so by mail, and the caller is not. */
const changeEmail: Account['changeEmail'] = async ({ email, password }, call) => {
  await confirmPassword(call, password);
  await countMailTo(call, 'address', email);
  const paragraphs = (await findUserByEmail(call.db, email))
    ? [
        'Someone asked to move an account to this address, which has one already. Nothing was changed.',
      ]
    : [
        'Follow this link within 24 hours to sign in with this address from now on.',
        verifyLink(call, await issueOneTime(call, 'email', call.caller.actor.id, DAY, email)),
      ];
  await mailTo(call, email, { subject: 'Confirm your new email address', paragraphs });
  return { email };
};

const deleteAccount: Account['delete'] = async ({ password }, call) => {
  const { id, customer_id, email } = call.caller.actor;
  await withLease(call, ownershipLease(customer_id), async () => {
    const reason = whyNotDeletable(await showProfile(call));
    if (reason) throw conflict(reason);
    await confirmPassword(call, password);
    call.meta.pending = await changeForGood(call, async (db) => {
      const touched = await removeUser({ ...call, db }, id);
      await db.deleteFrom('customers').where('id', '=', customer_id).execute();
      return touched;
    });
  });
  await mailTo(call, email, {
    subject: 'Your account has been deleted',
    paragraphs: ['Thank you for having been with us.'],
  });
  call.http.clearSessionCookie();
};

export const accountHandlers: Account = {
  ...mfaHandlers,
  ...pictureHandlers,
  update,
  changeEmail,
  feedbackSignIn,
  delete: deleteAccount,
  show: (_input, call) => showProfile(call),
  customer: (_input, call) => showCustomer(call),
  learning: (_input, { settings }) => ({ url: settings.learningUrl ?? null }),

  async updateCustomer(input, call) {
    const { actsAs } = call.caller;
    if (actsAs.role === 'staff') throw forbidden("Only admins change the provider's account.");
    await changeCustomer(call.db, actsAs, input);
    return showCustomer(call);
  },

  async changePassword({ password, newPassword }, call) {
    const { actor, credential } = call.caller;
    await confirmPassword(call, password);
    await replacePassword(call.db, actor, newPassword, credential.id);
    await warnOfChange(call, actor.email, 'Your password has been changed');
    return showProfile(call);
  },

  sessions(input, call) {
    const { actor, credential } = call.caller;
    const query = call.db
      .selectFrom('credentials')
      .selectAll()
      .where('user_id', '=', actor.id)
      .where('kind', '=', 'session')
      .where('expires_at', '>', timestamp(call))
      .where(contains(input.q, 'name_key', 'ip'));
    return pageOf(query.orderBy('id', 'desc'), input, (rows) =>
      rows.map(({ id, name, ip, created_at, last_used_at }) => ({
        id,
        ip,
        client: name || 'The first start',
        isCurrent: id === credential.id,
        createdAt: created_at,
        lastUsedAt: last_used_at,
      })),
    );
  },

  async revokeSession({ sessionId }, { db, caller }) {
    const own = db
      .deleteFrom('credentials')
      .where('user_id', '=', caller.actor.id)
      .where('kind', '=', 'session');
    if (!(await own.where('id', '=', sessionId).returning('id').executeTakeFirst()))
      throw notFound('Session');
  },
};
