import type { authApi, Session } from '../../core/api/auth.ts';
import { ApiError, conflict, forbidden } from '../../core/api/errors.ts';
import { INVALID_LOGIN } from '../../core/client/error-text.ts';
import { SECOND } from '../../core/rules/dates.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { findUserByEmail } from '../users/accounts.ts';
import { SESSION_LIFETIME, startSession, useSignInLink } from './credentials.ts';
import { checkPassword } from './passwords.ts';
import { limitFailures, type RateLimit } from './rate-limit.ts';

function perAddress({ http }: Call): RateLimit {
  return { name: `sign-in from ${http.ip}`, allowed: 100 };
}

/** Counted per address too, so that a stranger cannot lock the owner out. */
function perAccount({ http }: Call, email: string): RateLimit {
  return { name: `sign-in as ${email} from ${http.ip}`, allowed: 10 };
}

async function signIn(call: Call, userId: number, asCookie: boolean): Promise<Session> {
  const token = await startSession(call, userId);
  const expires_in = SESSION_LIFETIME / SECOND;
  if (asCookie) call.http.setSessionCookie(token, expires_in);
  return { access_token: asCookie ? undefined : token, expires_in, signupState: 'signup_complete' };
}

export const authHandlers: Handlers<typeof authApi> = {
  login: ({ username, password, cookie }, call) =>
    limitFailures(call, [perAddress(call), perAccount(call, username)], async () => {
      const user = await findUserByEmail(call.db, username);
      const matches = await checkPassword(user?.password_hash, password);
      if (!user || !matches) throw new ApiError(401, INVALID_LOGIN);
      return signIn(call, user.id, cookie);
    }),

  useLink: ({ token, cookie }, call) =>
    limitFailures(call, [perAddress(call)], async () => {
      const userId = await useSignInLink(call, token);
      if (!userId) throw new ApiError(401, 'This sign-in link has been used or has expired.');
      return signIn(call, userId, cookie);
    }),

  userInfo(_input, { caller, clock, http }) {
    if (caller.kind !== 'person') throw forbidden('A site key belongs to no user.');
    const { actsAs: user, credential } = caller;
    return {
      access_token: http.bearer,
      expires_in: Math.floor((Date.parse(credential.expires_at) - clock.now()) / SECOND),
      user_id: user.id,
      isAdmin: user.role === 'admin',
      isStaff: user.role === 'staff',
      account_id: user.customer_id,
      account_name: user.name,
      account_email: user.email,
      signup_state: 'signup_complete',
      unpaid_invoices: 0,
    };
  },

  async logout(_input, { caller: { credential }, db, http }) {
    if (credential.kind !== 'session')
      throw conflict('An API token has no session; revoke it instead.');
    await db.deleteFrom('credentials').where('id', '=', credential.id).execute();
    http.clearSessionCookie();
  },
};
