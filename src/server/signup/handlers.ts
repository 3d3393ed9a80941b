import { conflict, forbidden, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { signupApi } from '../../core/api/signup.ts';
import { DAY, HOUR } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { warnOfChange } from '../account/profile.ts';
import { issueOneTime, useOneTime } from '../auth/credentials.ts';
import { hashPassword } from '../auth/passwords.ts';
import { countAttempt, limitFailures } from '../auth/rate-limit.ts';
import { openSessionFor, perAddress } from '../auth/sign-in.ts';
import type { RowOf } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { linkTo, mailTo } from '../mail/outbox.ts';
import { invitationsTo } from '../members/queries.ts';
import { randomToken, tokenHash } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';
import {
  EMAIL_TAKEN,
  findUserByEmail,
  getUser,
  insertUser,
  replacePassword,
  updateUser,
} from '../users/accounts.ts';
import { allCountries, countryNamed, mobileNumber } from './places.ts';
import { sendCode, stepHandlers } from './steps.ts';

type SignUp = ParsedInputOf<typeof signupApi.signUp>;
type Applicant = Pick<RowOf<'users'>, 'name' | 'password_hash' | 'mobile' | 'country'>;

const RESET_HOURS = 3;
const SPENT_LINK = 'This link has been used or has expired. Ask for a new one.';

/** The same for known and unknown addresses, so that the answer tells nothing. */
export async function countMailTo(call: Call, email: string): Promise<void> {
  const limit = { window: HOUR, counted: 'mails have been asked for' };
  await countAttempt(call, { ...limit, name: `mails asked from ${call.http.ip}`, allowed: 50 });
  await countAttempt(call, { ...limit, name: `mails asked for ${email}`, allowed: 5 });
}

export function verifyLink(services: Services, token: string): string {
  return linkTo(services, `${webPaths.verifyEmail}?token=${token}`);
}

/** Each attempt has its own link and password, so a stranger's attempt can never become the owner's account. */
async function mailSignupLink(services: Services, email: string, person: string): Promise<void> {
  const token = randomToken('bpv');
  const times = { created_at: timestamp(services), expires_at: timestamp(services, DAY) };
  await services.db
    .insertInto('signups')
    .values({ email, person, hash: tokenHash(token), ...times })
    .execute();
  await mailTo(services, email, {
    subject: 'Verify your email address',
    paragraphs: [
      'Follow this link within 24 hours to finish signing up. If you did not sign up, ignore this mail.',
      verifyLink(services, token),
    ],
  });
}

async function applicantOf({ settings }: Services, input: SignUp): Promise<Applicant> {
  if (input.password !== input.password_confirmation)
    throw invalid({ password_confirmation: 'The passwords do not match.' });
  const country = countryNamed(input.country);
  const mobile = mobileNumber(input.mobile, country);
  if (mobile === null && settings.sms !== 'none')
    throw invalid({ mobile: 'Please provide a mobile number' });
  return {
    name: `${input.firstname} ${input.lastname}`,
    country,
    mobile,
    password_hash: await hashPassword(input.password),
  };
}

async function finishSignup(call: Call, token: string): Promise<RowOf<'users'> | undefined> {
  const taking = call.db
    .deleteFrom('signups')
    .where('hash', '=', tokenHash(token))
    .where('expires_at', '>', timestamp(call));
  const signup = await taking.returningAll().executeTakeFirst();
  if (!signup || (await findUserByEmail(call.db, signup.email))) return undefined;
  const bySms = call.settings.sms !== 'none';
  const user = await insertUser(call, {
    ...(JSON.parse(signup.person) as Applicant),
    email: signup.email,
    role: 'customer',
    signup_state: bySms ? 'phone_verification_needed' : 'intent_verification_needed',
  });
  await call.db.deleteFrom('signups').where('email', '=', signup.email).execute();
  // The wizard offers to send it again, and then says what is wrong.
  if (bySms) await sendCode(call, user, user.mobile).catch(() => undefined);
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
    await countMailTo(call, email);
    if (!call.settings.signup && !(await invitationsTo(call, email).executeTakeFirst()))
      throw forbidden('Sign-up is closed, except for those who have been invited.');
    if (!(await findUserByEmail(call.db, email)))
      return mailSignupLink(call, email, JSON.stringify(person));
    await mailTo(call, email, {
      subject: 'You have an account already',
      paragraphs: [
        'Someone tried to sign up with this address. If that was you, sign in, or reset your password:',
        linkTo(call, webPaths.resetPassword),
      ],
    });
  },

  async resendMail({ email }, call) {
    await countMailTo(call, email);
    const last = await call.db
      .selectFrom('signups')
      .select('person')
      .where('email', '=', email)
      .orderBy('id', 'desc')
      .executeTakeFirst();
    if (last) await mailSignupLink(call, email, last.person);
  },

  verifyEmail: ({ token, cookie }, call) =>
    limitFailures(call, [perAddress(call)], async () => {
      const user = await finishSignup(call, token);
      const email = user?.email ?? (await finishEmailChange(call, token));
      if (!email) throw conflict(SPENT_LINK);
      return { email, session: user && (await openSessionFor(call, user, cookie)) };
    }),

  async requestReset({ email }, call) {
    await countMailTo(call, email);
    const user = await findUserByEmail(call.db, email);
    if (!user) return;
    const token = await issueOneTime(call, 'reset', user.id, RESET_HOURS * HOUR);
    await mailTo(call, email, {
      subject: 'Reset your password',
      paragraphs: [
        `This link sets a new password. It works once, within ${RESET_HOURS} hours. If you did not ask for it, ignore this mail.`,
        linkTo(call, `${webPaths.resetPassword}?token=${token}`),
      ],
    });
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
