import { signupApi } from '../api/signup.ts';
import { PASSWORD_MIN_LENGTH } from '../rules/names.ts';
import { action, type Field } from './action.ts';

// These are done with no session, so each front end offers them at its sign-in.

export const PERSON_FIELDS: readonly Field<'firstname' | 'lastname' | 'country' | 'mobile'>[] = [
  { name: 'firstname', flag: 'first-name', label: 'First name', kind: 'text' },
  { name: 'lastname', flag: 'last-name', label: 'Last name', kind: 'text' },
  { name: 'country', label: 'Country', hint: 'Such as NO or Norway', kind: 'text' },
  { name: 'mobile', label: 'Mobile number', kind: 'text', initial: '' },
];

const PASSWORD_HINT = `At least ${PASSWORD_MIN_LENGTH} characters`;
const EMAIL_FIELD = { name: 'email', label: 'Email address', kind: 'text' } as const;
const mailing = { fields: [EMAIL_FIELD], example: { email: 'me@example.com' } };

export const signUp = action({
  id: 'signup.signUp',
  label: 'Sign up',
  operation: signupApi.signUp,
  fields: [
    EMAIL_FIELD,
    ...PERSON_FIELDS,
    {
      name: 'password',
      label: 'Password',
      hint: PASSWORD_HINT,
      kind: 'secret',
    },
    {
      name: 'password_confirmation',
      flag: 'confirmation-stdin',
      label: 'Confirm password',
      kind: 'secret',
    },
    { name: 'tos', flag: 'accept-terms', label: 'I accept the terms', kind: 'switch' },
  ],
  command: { name: 'signup', arguments: ['email'] },
  example: {
    email: 'me@example.com',
    firstname: 'Example',
    lastname: 'Person',
    country: 'NO',
    tos: true,
  },
  success: () => 'Check your mail, and follow the link in it to verify your address.',
});

export const resendMail = action({
  ...mailing,
  id: 'signup.resendMail',
  label: 'Resend email',
  operation: signupApi.resendMail,
  command: { name: 'account resend-mail', arguments: ['email'] },
  success: () => 'If that address is signing up, a new link is on its way.',
});

export const requestReset = action({
  ...mailing,
  id: 'signup.requestReset',
  label: 'Send reset link',
  operation: signupApi.requestReset,
  command: { name: 'account forgot-password', arguments: ['email'] },
  success: () =>
    'If that address has an account, a link is on its way. It is valid for a few hours.',
});

export const LINK_FIELD = {
  name: 'token',
  flag: 'link',
  label: 'The link from the mail',
  kind: 'text',
} as const;

export const resetPassword = action({
  id: 'signup.resetPassword',
  label: 'Set password',
  operation: signupApi.resetPassword,
  fields: [
    LINK_FIELD,
    { name: 'password', label: 'New password', hint: PASSWORD_HINT, kind: 'secret' },
  ],
  command: { name: 'account reset-password', arguments: ['token'] },
  example: { token: 'LINK' },
  success: () => 'Your password has been set. Sign in with it.',
});
