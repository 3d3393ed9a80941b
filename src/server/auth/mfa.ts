import { randomBytes } from 'node:crypto';
import { Secret, TOTP } from 'otpauth';
import { accountApi } from '../../core/api/account.ts';
import { conflict, invalid } from '../../core/api/errors.ts';
import { CANNOT_DISABLE_MFA } from '../../core/rules/accounts.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { showProfile, warnOfChange } from '../account/profile.ts';
import type { RowOf } from '../db/schema.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { tokenHash } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';
import { updateUser } from '../users/accounts.ts';
import { endSessions } from './credentials.ts';
import { isMfaRequired } from './mfa-required.ts';
import { limitFailures } from './rate-limit.ts';
import { confirmPassword } from './sign-in.ts';

type User = RowOf<'users'>;
type Account = Handlers<typeof accountApi>;

const RECOVERY_CODES = 10;
const STEP = 30 * SECOND;
const WRONG_CODE = { otp: 'The code is wrong, or has been used.' };

/** The clock may be one step off. Each step is taken once, so a code that was overheard is of no use. */
async function takeAppCode(
  { db, secrets, clock }: Services,
  user: User,
  sealed: string,
  token: string,
): Promise<boolean> {
  const now = clock.now();
  const offset = TOTP.validate({
    token,
    secret: Secret.fromBase32(secrets.open(sealed)),
    timestamp: now,
    window: 1,
  });
  if (offset === null) return false;
  const totp_step = Math.floor(now / STEP) + offset;
  const taking = db
    .updateTable('users')
    .set({ totp_step })
    .where('id', '=', user.id)
    .where('totp_step', '<', totp_step);
  return (await taking.returning('id').executeTakeFirst()) !== undefined;
}

async function takeRecoveryCode({ db }: Services, user: User, code: string): Promise<boolean> {
  const taking = db
    .deleteFrom('recovery_codes')
    .where('user_id', '=', user.id)
    .where('hash', '=', tokenHash(code));
  return (await taking.returning('id').executeTakeFirst()) !== undefined;
}

export function checkCode(
  services: Services,
  user: User,
  sealed: string,
  code: string,
): Promise<void> {
  return limitFailures(
    services,
    [{ name: `codes of user ${user.id}`, allowed: 10, counted: 'codes were wrong' }],
    async () => {
      const isRight = /^\d{6}$/.test(code)
        ? takeAppCode(services, user, sealed, code)
        : takeRecoveryCode(services, user, code);
      if (!(await isRight)) throw invalid(WRONG_CODE);
    },
  );
}

/** Changes the factors, replaces the recovery codes with `count` new ones, and tells the user by mail. */
function changeFactors(
  call: Call<'account'>,
  values: Partial<User>,
  count: number,
  subject: string,
): Promise<string[]> {
  const { id: user_id, email } = call.caller.actor;
  const codes = Array.from({ length: count }, () => randomBytes(8).toString('hex'));
  return call.db.transaction().execute(async (db) => {
    await updateUser(db, user_id, { id: user_id, ...values });
    await db.deleteFrom('recovery_codes').where('user_id', '=', user_id).execute();
    for (const code of codes)
      await db
        .insertInto('recovery_codes')
        .values({ user_id, hash: tokenHash(code), created_at: timestamp(call) })
        .execute();
    await warnOfChange({ ...call, db }, email, subject);
    return codes.map((code) => code.replace(/.{4}(?!$)/g, '$&-'));
  });
}

export const mfaHandlers: Pick<
  Account,
  'startMfa' | 'confirmMfa' | 'disableMfa' | 'newRecoveryCodes'
> = {
  // The present app works on until the new one has shown a code.
  async startMfa({ password }, call) {
    await confirmPassword(call, password);
    const { id, email: label } = call.caller.actor;
    const totp = new TOTP({ issuer: call.settings.brandName.replaceAll(':', ''), label });
    await updateUser(call.db, id, { totp_pending: call.secrets.seal(totp.secret.base32) });
    return { secret: totp.secret.base32, uri: totp.toString() };
  },

  async confirmMfa({ otp }, call) {
    const { actor, credential } = call.caller;
    if (actor.totp_pending === null) throw conflict('Set up an authenticator app first.');
    if (!/^\d{6}$/.test(otp)) throw invalid(WRONG_CODE);
    await checkCode(call, actor, actor.totp_pending, otp);
    const values = { totp_secret: actor.totp_pending, totp_pending: null };
    const recoveryCodes = await changeFactors(
      call,
      values,
      RECOVERY_CODES,
      'Multi-factor authentication is on',
    );
    await endSessions(call.db, actor.id, credential.id);
    return { recoveryCodes };
  },

  async disableMfa({ password }, call) {
    if (isMfaRequired(call, call.caller.actor)) throw conflict(CANNOT_DISABLE_MFA);
    await confirmPassword(call, password);
    await changeFactors(
      call,
      { totp_secret: null, totp_pending: null },
      0,
      'Multi-factor authentication is off',
    );
    return showProfile(call);
  },

  async newRecoveryCodes({ password }, call) {
    if (call.caller.actor.totp_secret === null)
      throw conflict('Multi-factor authentication is off.');
    await confirmPassword(call, password);
    return {
      recoveryCodes: await changeFactors(call, {}, RECOVERY_CODES, 'You have new recovery codes'),
    };
  },
};
