import type { Field } from './action.ts';

export const LOGIN_FIELDS: readonly Field<'username' | 'password'>[] = [
  { name: 'username', label: 'Email address', kind: 'text' },
  { name: 'password', label: 'Password', kind: 'secret' },
];

export const CODE_FIELD: Field<'otp'> = {
  name: 'otp',
  label: 'Code',
  hint: 'From your authenticator app, or a recovery code',
  kind: 'text',
};
