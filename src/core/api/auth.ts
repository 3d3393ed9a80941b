import * as z from 'zod';
import { line } from '../rules/names.ts';
import { flag } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, plain } from './output.ts';

/** Under `admin/`, this header names the customer that a staff member acts for. */
export const ACTING_FOR_HEADER = 'x-acting-for';

export const signupState = z.enum([
  'signup_complete',
  'phone_verification_needed',
  'intent_verification_needed',
  'manual_verification_needed',
]);

export const session = z.object({
  access_token: z.string().optional().describe('Absent when the session is a cookie'),
  expires_in: z.int(),
  signupState,
});

const userInfo = z.object({
  access_token: z.string().optional().describe('Absent when the session is a cookie'),
  expires_in: z.int().nullable(),
  user_id: z.int(),
  isAdmin: z.boolean(),
  isStaff: z.boolean(),
  account_id: z.int(),
  account_name: z.string(),
  account_email: z.string(),
  account_picture: z.string().nullable(),
  signup_state: signupState,
  mfa_setup_needed: z.boolean().describe('Until MFA is on, this session can only set it up'),
  chat: z.object({ url: z.string(), websiteToken: z.string(), userHash: z.string() }).nullable(),
  unpaid_invoices: z.int().describe('Those that are past their grace period'),
  account_bucket_id: z.int().nullable(),
  billing: z.boolean().describe('Whether billing is on'),
});

export type Session = z.output<typeof session>;
export type UserInfo = z.output<typeof userInfo>;

export const asCookie = flag.default(false).describe('Keep the session in an HttpOnly cookie');
export const givenPassword = z
  .string('Please provide a password')
  .min(1, 'Please provide a password')
  .max(200);
/** People type codes in groups. */
export const oneTimeCode = z
  .union(
    [z.string(), z.int().transform((code) => `${code}`.padStart(6, '0'))],
    'Please provide the code',
  )
  .transform((code) => code.replace(/[\s-]/g, '').toLowerCase())
  .pipe(z.string().min(1, 'Please provide the code').max(40));

export const authApi = {
  login: operation({
    id: 'auth.login',
    summary: 'Sign in with an email address and password',
    method: 'POST',
    path: 'auth/login',
    access: { for: 'anyone' },
    input: z.object({
      username: line('Please provide an email address').toLowerCase().max(254),
      password: givenPassword,
      cookie: asCookie,
    }),
    output: plain(session),
    danger: 'change',
    topics: ['session'],
    flatBody: true,
    secrets: ['password'],
  }),
  useLink: operation({
    id: 'auth.useLink',
    summary: 'Sign in with the single-use token of a sign-in link',
    method: 'POST',
    path: 'auth/link',
    access: { for: 'anyone' },
    input: z.object({ token: line('The sign-in link has no token.').max(200), cookie: asCookie }),
    output: plain(session),
    danger: 'change',
    topics: ['session'],
    flatBody: true,
    secrets: ['token'],
  }),
  giveCode: operation({
    id: 'auth.giveCode',
    summary:
      'Finish a sign-in that answered `mfa_required`, with a code of the app or a recovery code',
    method: 'POST',
    path: 'auth/mfa/otp',
    access: { for: 'anyone' },
    input: z.object({ mfa_token: z.string().max(200), otp: oneTimeCode, cookie: asCookie }),
    output: plain(session),
    danger: 'change',
    topics: ['session'],
    flatBody: true,
    secrets: ['mfa_token', 'otp'],
  }),
  userInfo: operation({
    beforeSetup: true,
    id: 'auth.userInfo',
    whileUnpaid: true,
    summary: 'Show who is signed in',
    method: 'GET',
    path: 'auth/user-info',
    access: { for: 'caller' },
    input: z.object({
      access_token: z.string().optional().describe('In place of the Authorization header'),
    }),
    output: plain(userInfo),
    danger: 'read',
    topics: ['session'],
  }),
  logout: operation({
    id: 'auth.logout',
    whileUnpaid: true,
    inLockdown: true,
    summary: 'End the current session',
    method: 'POST',
    path: 'auth/logout',
    beforeSetup: true,
    access: { for: 'account', inPerson: true },
    input: z.object({}),
    output: nothing,
    danger: 'change',
    topics: [],
    flatBody: true,
  }),
};
