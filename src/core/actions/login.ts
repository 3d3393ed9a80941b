import type { Field } from './action.ts';

export const LOGIN_FIELDS: readonly Field<'username' | 'password'>[] = [
  { name: 'username', label: 'Email address', kind: 'text' },
  { name: 'password', label: 'Password', kind: 'secret' },
];
