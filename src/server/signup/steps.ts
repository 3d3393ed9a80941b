import { randomInt } from 'node:crypto';
import { conflict, invalid } from '../../core/api/errors.ts';
import { signupApi } from '../../core/api/signup.ts';
import { DAY, MINUTE } from '../../core/rules/dates.ts';
import { changeCustomer } from '../account/profile.ts';
import { countAttempt, limitFailures } from '../auth/rate-limit.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';
import { updateUser } from '../users/accounts.ts';
import { mobileNumber } from './places.ts';
import { sendSms } from './sms.ts';

type User = RowOf<'users'>;
type Steps = Pick<
  Handlers<typeof signupApi>,
  'sendCode' | 'verifyPhone' | 'skipPhone' | 'setAccountType'
>;

const CODE_LIFETIME = 10 * MINUTE;

/** Each SMS costs money, so they are counted for the user, for the number and for the sender's address. */
export async function sendCode(call: Call, user: User, mobile: string | null): Promise<void> {
  if (mobile === null) throw invalid({ mobile: 'Please provide a mobile number' });
  for (const [by, allowed] of [
    [user.id, 5],
    [mobile, 5],
    [call.http.ip, 50],
  ] as const)
    await countAttempt(call, {
      name: `SMS for ${by}`,
      allowed,
      window: DAY,
      counted: 'codes have been sent',
    });
  const code = `${randomInt(1_000_000)}`.padStart(6, '0');
  await sendSms(call, mobile, `${code} is your ${call.settings.brandName} code.`);
  await updateUser(call.db, user.id, {
    mobile,
    sms_code: call.secrets.seal(`${code} ${timestamp(call, CODE_LIFETIME)}`),
  });
}

function userAt({ caller }: Call<'account'>, state: User['signup_state']): User {
  if (caller.actor.signup_state !== state) throw conflict('Your sign-up is not at this step.');
  return caller.actor;
}

async function moveOn(
  db: Db,
  { id }: User,
  signupState: User['signup_state'],
  more: Partial<User> = {},
): Promise<{ signupState: User['signup_state'] }> {
  await updateUser(db, id, { signup_state: signupState, sms_code: null, ...more });
  return { signupState };
}

export const stepHandlers: Steps = {
  async sendCode({ mobile }, call) {
    const user = userAt(call, 'phone_verification_needed');
    await sendCode(call, user, mobileNumber(mobile, user.country) ?? user.mobile);
    return { signupState: user.signup_state };
  },

  verifyPhone({ code }, call) {
    const user = userAt(call, 'phone_verification_needed');
    return limitFailures(
      call,
      [{ name: `SMS codes of user ${user.id}`, allowed: 5, counted: 'codes were wrong' }],
      () => {
        const [sent, expiry = ''] = user.sms_code
          ? call.secrets.open(user.sms_code).split(' ')
          : [];
        if (expiry < timestamp(call))
          throw invalid({ code: 'The code has expired. Have a new one sent.' });
        if (code !== sent) throw invalid({ code: 'The code is wrong.' });
        return moveOn(call.db, user, 'intent_verification_needed');
      },
    );
  },

  skipPhone: (_input, call) =>
    moveOn(call.db, userAt(call, 'phone_verification_needed'), 'intent_verification_needed', {
      phone_skipped: 1,
    }),

  setAccountType({ accountType, currency, company }, call) {
    const user = userAt(call, 'intent_verification_needed');
    const { currencies, manualVerification } = call.settings;
    if (!currencies.includes(currency))
      throw invalid({ currency: `Choose one of: ${currencies.join(', ')}` });
    return call.db.transaction().execute(async (db) => {
      await changeCustomer(db, user, { accountType, company }, currency);
      return moveOn(
        db,
        user,
        manualVerification || user.phone_skipped ? 'manual_verification_needed' : 'signup_complete',
      );
    });
  },
};
