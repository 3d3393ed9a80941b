import { conflict, forbidden, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { signupApi } from '../../core/api/signup.ts';
import { DAY, HOUR } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { warnOfChange } from '../account/profile.ts';
import { useOneTime } from '../auth/credentials.ts';
import { checkPassword, hashPassword } from '../auth/passwords.ts';
import { countAttempt, limitFailures } from '../auth/rate-limit.ts';
import { openSessionFor, perAddress } from '../auth/sign-in.ts';
import type { RowOf } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { linkTo, mailTo } from '../mail/outbox.ts';
import { invitationsTo } from '../members/queries.ts';
import { randomPassword, randomToken, tokenHash } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';
import {
  EMAIL_TAKEN,
  findUserByEmail,
  getUser,
  insertUser,
  replacePassword,
  updateUser,
} from '../users/accounts.ts';
import { mailResetLink } from '../users/reset-link.ts';
import { allCountries, countryNamed, mobileNumber } from './places.ts';
import { sendCode, stepHandlers } from './steps.ts';

type SignUp = ParsedInputOf<typeof signupApi.signUp>;
type Applicant = Pick<RowOf<'users'>, 'name' | 'password_hash' | 'mobile' | 'country'>;

const SPENT_LINK = 'This link has been used or has expired. Ask for a new one.';
const RESET_ASKED = {
  subject: 'Reset your password',
  paragraphs: ['If you did not ask for a new password, ignore this mail.'],
};
const CONTESTED = {
  subject: 'Choose your password',
  paragraphs: [
    'Your address was signed up with different passwords. One may be from someone else, so none of them has been kept.',
  ],
};

/**
 * The same for known and unknown addresses, so that the answer tells nothing. Each kind has its own
 * count, so that a stranger cannot use up the resets with requests that send no reset link.
 */
export async function countMailTo(
  call: Call,
  kind: 'sign-up' | 'reset' | 'address',
  email: string,
): Promise<void> {
  const limit = { window: HOUR, counted: 'mails have been asked for' };
  await countAttempt(call, { ...limit, name: `mails asked from ${call.http.ip}`, allowed: 50 });
  await countAttempt(call, { ...limit, name: `${kind} mails asked for ${email}`, allowed: 5 });
}

export function verifyLink(services: Services, token: string): string {
  return linkTo(services, `${webPaths.verifyEmail}?token=${token}`);
}

/** Newest first. */
async function attemptsAt({ db }: Services, email: string): Promise<Applicant[]> {
  const attempts = db.selectFrom('signups').select('person').where('email', '=', email);
  const rows = await attempts.orderBy('id', 'desc').execute();
  return rows.map(({ person }) => JSON.parse(person) as Applicant);
}

async function refuseIfClosed(services: Services, email: string): Promise<void> {
  if (!services.settings.signup && !(await invitationsTo(services, email).executeTakeFirst()))
    throw forbidden('Sign-up is closed, except for those who have been invited.');
}

async function mailSignupLink(services: Services, email: string, person: Applicant): Promise<void> {
  const token = randomToken('bpv');
  const times = { created_at: timestamp(services), expires_at: timestamp(services, DAY) };
  await services.db
    .insertInto('signups')
    .values({ email, person: JSON.stringify(person), hash: tokenHash(token), ...times })
    .execute();
  await mailTo(services, email, {
    subject: 'Verify your email address',
    paragraphs: [
      'Follow this link within 24 hours to finish signing up. If you did not sign up, ignore this mail.',
      verifyLink(services, token),
    ],
  });
}

/** A repeated password keeps its hash, so that attempts differ only where their passwords do. */
async function hashOfAttempt(services: Services, { email, password }: SignUp): Promise<string> {
  const last = (await attemptsAt(services, email))[0]?.password_hash;
  const [isSame, fresh] = await Promise.all([
    checkPassword(last, password),
    hashPassword(password),
  ]);
  return isSame && last ? last : fresh;
}

async function applicantOf(services: Services, input: SignUp): Promise<Applicant> {
  if (input.password !== input.password_confirmation)
    throw invalid({ password_confirmation: 'The passwords do not match.' });
  const country = countryNamed(input.country);
  const mobile = mobileNumber(input.mobile, country);
  if (mobile === null && services.settings.sms !== 'none')
    throw invalid({ mobile: 'Please provide a mobile number' });
  return {
    name: `${input.firstname} ${input.lastname}`,
    country,
    mobile,
    password_hash: await hashOfAttempt(services, input),
  };
}

/** The reader of the mails cannot tell a stranger's attempt from their own, so a contested password is not kept. */
async function insertApplicant(
  services: Services,
  email: string,
  person: Applicant,
): Promise<RowOf<'users'>> {
  const isContested = (await attemptsAt(services, email)).some(
    ({ password_hash }) => password_hash !== person.password_hash,
  );
  const user = await insertUser(services, {
    ...person,
    ...(isContested && { password_hash: await hashPassword(randomPassword()) }),
    email,
    role: 'customer',
    signup_state:
      services.settings.sms === 'none' ? 'intent_verification_needed' : 'phone_verification_needed',
  });
  if (isContested) await mailResetLink(services, user, CONTESTED);
  return user;
}

async function finishSignup(call: Call, token: string): Promise<RowOf<'users'> | undefined> {
  const signup = await call.db
    .deleteFrom('signups')
    .where('hash', '=', tokenHash(token))
    .where('expires_at', '>', timestamp(call))
    .returningAll()
    .executeTakeFirst();
  if (!signup || (await findUserByEmail(call.db, signup.email))) return undefined;
  await refuseIfClosed(call, signup.email);
  const user = await insertApplicant(call, signup.email, JSON.parse(signup.person) as Applicant);
  await call.db.deleteFrom('signups').where('email', '=', signup.email).execute();
  // The wizard offers to send it again, and then says what is wrong.
  if (user.signup_state === 'phone_verification_needed')
    await sendCode(call, user, user.mobile).catch(() => undefined);
  return user;
}

async function finishEmailChange(call: Call, token: string): Promise<string | undefined> {
  const link = await useOneTime(call, 'email', token);
  if (!link) return undefined;
  const { email: old } = await getUser(call.db, link.user_id);
  await unlessTaken(updateUser(call.db, link.user_id, { email: link.name }), EMAIL_TAKEN);
  await call.db
    .deleteFrom('credentials')
    .where('user_id', '=', link.user_id)
    .where('kind', 'in', ['reset', 'email'])
    .execute();
  await warnOfChange(call, old, `Your address is now ${link.name}`);
  return link.name;
}

export const signupHandlers: Handlers<typeof signupApi> = {
  ...stepHandlers,
  countries: allCountries,

  async signUp(input, call) {
    const { email } = input;
    const person = await applicantOf(call, input);
    await countMailTo(call, 'sign-up', email);
    await refuseIfClosed(call, email);
    if (!(await findUserByEmail(call.db, email))) return mailSignupLink(call, email, person);
    await mailTo(call, email, {
      subject: 'You have an account already',
      paragraphs: [
        'Someone tried to sign up with this address. If that was you, sign in, or reset your password:',
        linkTo(call, webPaths.resetPassword),
      ],
    });
  },

  async resendMail({ email }, call) {
    await countMailTo(call, 'sign-up', email);
    const [last] = await attemptsAt(call, email);
    if (last) await mailSignupLink(call, email, last);
  },

  verifyEmail: ({ token, cookie }, call) =>
    limitFailures(call, [perAddress(call)], async () => {
      const user = await finishSignup(call, token);
      const email = user?.email ?? (await finishEmailChange(call, token));
      if (!email) throw conflict(SPENT_LINK);
      return { email, session: user && (await openSessionFor(call, user, cookie)) };
    }),

  async requestReset({ email }, call) {
    await countMailTo(call, 'reset', email);
    const user = await findUserByEmail(call.db, email);
    if (user) await mailResetLink(call, user, RESET_ASKED);
  },

  resetPassword: ({ token, password }, call) =>
    limitFailures(call, [perAddress(call)], async () => {
      const link = await useOneTime(call, 'reset', token);
      if (!link) throw conflict(SPENT_LINK);
      const user = await getUser(call.db, link.user_id);
      await replacePassword(call.db, user, password);
      await warnOfChange(call, user.email, 'Your password has been reset');
    }),
};
