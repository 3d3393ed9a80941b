import type { Session } from '../../core/api/auth.ts';
import { ApiError, invalid } from '../../core/api/errors.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import type { RowOf } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import { issueOneTime, SESSION_LIFETIME, startSession } from './credentials.ts';
import { checkPassword } from './passwords.ts';
import { limitFailures, type RateLimit } from './rate-limit.ts';

const MFA_LIFETIME = 5 * MINUTE;

export function perAddress({ http }: Call): RateLimit {
  return { name: `sign-in from ${http.ip}`, allowed: 100 };
}

const PROGRAMS = {
  'Edg/': 'Edge',
  'Firefox/': 'Firefox',
  'Chrome/': 'Chrome',
  'Safari/': 'Safari',
};
const SYSTEMS = {
  iPhone: 'iPhone',
  iPad: 'iPad',
  Android: 'Android',
  Windows: 'Windows',
  Macintosh: 'macOS',
  Linux: 'Linux',
};

/** Enough for people to tell their sessions apart. */
function clientName(agent = ''): string {
  const parts = [PROGRAMS, SYSTEMS].flatMap(
    (names) => Object.entries(names).find(([mark]) => agent.includes(mark))?.[1] ?? [],
  );
  return parts.join(' on ') || 'Terminal or script';
}

export async function openSessionFor(
  call: Call,
  user: RowOf<'users'>,
  asCookie: boolean,
): Promise<Session> {
  const { ip, headers } = call.http;
  const token = await startSession(call, user.id, { ip, name: clientName(headers['user-agent']) });
  const expires_in = SESSION_LIFETIME / SECOND;
  if (asCookie) call.http.setSessionCookie(token, expires_in);
  return { access_token: asCookie ? undefined : token, expires_in, signupState: user.signup_state };
}

/** For one who has shown a password or a link. With MFA, that earns only the right to give a code. */
export async function signIn(
  call: Call,
  user: RowOf<'users'>,
  asCookie: boolean,
): Promise<Session> {
  if (user.totp_secret === null) return openSessionFor(call, user, asCookie);
  const mfaToken = await issueOneTime(call, 'mfa', user.id, MFA_LIFETIME);
  throw new ApiError(403, 'Enter the code from your authenticator app.', { mfaToken });
}

/** For changes that a session left open must not be enough for. */
export function confirmPassword(call: Call<'account'>, password: string): Promise<void> {
  const { id, password_hash } = call.caller.actor;
  return limitFailures(
    call,
    [{ name: `password of user ${id}`, allowed: 10, counted: 'passwords were wrong' }],
    async () => {
      if (!(await checkPassword(password_hash, password)))
        throw invalid({ password: 'That is not your password.' });
    },
  );
}
