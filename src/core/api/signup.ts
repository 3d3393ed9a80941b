import * as z from 'zod';
import { tokenIn } from '../rules/accounts.ts';
import { emailAddress, line, newPassword, shortText } from '../rules/names.ts';
import { asCookie, oneTimeCode, session, signupState } from './auth.ts';
import { flag, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, plain } from './output.ts';

const token = line('The link has no token.')
  .overwrite(tokenIn)
  .max(200)
  .describe('The token, or the whole link');
const country = line('Please choose a country')
  .max(100)
  .describe('ISO alpha-2, or its English name');
const mobile = z.string().trim().max(40);

export const personInput = z.object({
  firstname: line('Please provide a first name').max(100),
  lastname: line('Please provide a last name').max(100),
  mobile: mobile.optional().describe('With its country code, or as it is dialled in `country`'),
  country,
});

export const ACCOUNT_TYPES = ['personal', 'business', 'agency'] as const;
const accountTypeInput = z.object({
  accountType: oneOf(ACCOUNT_TYPES),
  currency: line('Currency value is required').toUpperCase(),
  company: shortText.optional(),
});

const post = { method: 'POST', danger: 'change', topics: ['session'], flatBody: true } as const;
const guest = { ...post, access: { for: 'anyone' }, output: nothing } as const;
const step = {
  ...post,
  access: { for: 'account', inPerson: true },
  beforeSetup: true,
  input: z.object({}),
  output: plain(z.object({ signupState })),
} as const;

export const signupApi = {
  countries: operation({
    id: 'signup.countries',
    summary: 'List the countries',
    method: 'GET',
    path: 'countries',
    access: { for: 'anyone' },
    input: z.object({}),
    output: plain(z.array(z.object({ code: z.string(), name: z.string() }))),
    danger: 'read',
    topics: ['catalogue'],
  }),
  signUp: operation({
    ...guest,
    id: 'signup.signUp',
    summary: 'Sign up. The account is made when the mailed link is followed',
    path: 'auth/signup',
    input: personInput.extend({
      email: emailAddress,
      password: newPassword,
      password_confirmation: z.string('Please repeat the password').max(200),
      tos: flag.default(false).refine(Boolean, 'You must accept the terms.'),
    }),
    secrets: ['password', 'password_confirmation'],
  }),
  resendMail: operation({
    ...guest,
    id: 'signup.resendMail',
    summary: "Send a sign-up's link again",
    path: 'auth/signup/resend-email',
    input: z.object({ email: emailAddress }),
  }),
  verifyEmail: operation({
    ...guest,
    id: 'signup.verifyEmail',
    summary: "Confirm an address by its link's token. For a sign-up, this also signs in",
    path: 'auth/verify-email',
    input: z.object({ token, cookie: asCookie }),
    output: plain(z.object({ email: z.string(), session: session.optional() })),
    secrets: ['token'],
  }),
  requestReset: operation({
    ...guest,
    id: 'signup.requestReset',
    summary: 'Have a link mailed that sets a new password',
    path: 'auth/reset-password',
    input: z.object({ email: emailAddress }),
  }),
  resetPassword: operation({
    ...guest,
    id: 'signup.resetPassword',
    summary: "Set a new password by that link's token",
    path: 'auth/reset-password/confirm',
    input: z.object({ token, password: newPassword }),
    secrets: ['token', 'password'],
  }),
  sendCode: operation({
    ...step,
    id: 'signup.sendCode',
    summary: 'Send a new SMS code',
    path: 'auth/signup/resend-sms-code',
    input: z.object({
      mobile: mobile.optional().describe('In place of the number that was given'),
    }),
  }),
  verifyPhone: operation({
    ...step,
    id: 'signup.verifyPhone',
    summary: 'Verify the mobile number by its SMS code',
    path: 'auth/signup/verify-phone',
    input: z.object({ code: oneTimeCode }),
    secrets: ['code'],
  }),
  skipPhone: operation({
    ...step,
    id: 'signup.skipPhone',
    summary: 'Skip the mobile number. Staff then verify the account',
    path: 'auth/signup/skip-phone',
  }),
  setAccountType: operation({
    ...step,
    id: 'signup.setAccountType',
    summary: "Set the account's type and currency, which ends the sign-up",
    method: 'PUT',
    path: 'auth/signup/account-type',
    input: accountTypeInput,
  }),
};
