import type { authApi } from '../../core/api/auth.ts';
import { ApiError, conflict, forbidden } from '../../core/api/errors.ts';
import { INVALID_LOGIN } from '../../core/client/error-text.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { chatOf } from '../account/portals.ts';
import { picturePath } from '../account/profile.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { findUserByEmail, getUser } from '../users/accounts.ts';
import { findOneTime, useOneTime } from './credentials.ts';
import { needsMfaSetup } from './mfa-required.ts';
import { checkCode } from './mfa.ts';
import { checkPassword } from './passwords.ts';
import { limitFailures, type RateLimit } from './rate-limit.ts';
import { openSessionFor, perAddress, signIn } from './sign-in.ts';

const TOO_LATE = 'The sign-in took too long. Start again with your password.';

/** Counted per address too, so that a stranger cannot lock the owner out. */
function perAccount({ http }: Call, email: string): RateLimit {
  return { name: `sign-in as ${email} from ${http.ip}`, allowed: 10 };
}

export const authHandlers: Handlers<typeof authApi> = {
  async login({ username, password, cookie }, call) {
    const known = await limitFailures(
      call,
      [perAddress(call), perAccount(call, username)],
      async () => {
        const user = await findUserByEmail(call.db, username);
        const matches = await checkPassword(user?.password_hash, password);
        if (!user || !matches) throw new ApiError(401, INVALID_LOGIN);
        return user;
      },
    );
    return signIn(call, known, cookie);
  },

  async useLink({ token, cookie }, call) {
    const { user_id } = await limitFailures(call, [perAddress(call)], async () => {
      const link = await useOneTime(call, 'link', token);
      if (!link) throw new ApiError(401, 'This sign-in link has been used or has expired.');
      return link;
    });
    return signIn(call, await getUser(call.db, user_id), cookie);
  },

  async giveCode({ mfa_token, otp, cookie }, call) {
    const waiting = await findOneTime(call, 'mfa', mfa_token);
    const user = waiting && (await getUser(call.db, waiting.user_id));
    if (!user?.totp_secret) throw conflict(TOO_LATE);
    await checkCode(call, user, user.totp_secret, otp);
    if (!(await useOneTime(call, 'mfa', mfa_token))) throw conflict(TOO_LATE);
    return openSessionFor(call, user, cookie);
  },

  async userInfo(_input, call) {
    const { caller, clock, http } = call;
    if (caller.kind !== 'person') throw forbidden('A site key belongs to no user.');
    const { actsAs: user, credential } = caller;
    const buckets = call.db
      .selectFrom('buckets')
      .select('id')
      .where('customer_id', '=', user.customer_id);
    return {
      access_token: http.bearer,
      expires_in: Math.floor((Date.parse(credential.expires_at) - clock.now()) / SECOND),
      user_id: user.id,
      isAdmin: user.role === 'admin',
      isStaff: user.role === 'staff',
      account_id: user.customer_id,
      account_name: user.name,
      account_email: user.email,
      account_picture: picturePath(user),
      signup_state: user.signup_state,
      mfa_setup_needed: credential.kind === 'session' && needsMfaSetup(call, caller.actor),
      chat: credential.kind === 'session' ? chatOf(call, caller.actor) : null,
      unpaid_invoices: caller.unpaidInvoices,
      account_bucket_id: (await buckets.executeTakeFirst())?.id ?? null,
      billing: call.settings.billing,
    };
  },

  async logout(_input, { caller: { credential }, db, http }) {
    if (credential.kind !== 'session')
      throw conflict('An API token has no session; revoke it instead.');
    await db.deleteFrom('credentials').where('id', '=', credential.id).execute();
    http.clearSessionCookie();
  },
};
