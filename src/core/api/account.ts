import * as z from 'zod';
import { emailAddress, newPassword, shortText } from '../rules/names.ts';
import { USER_ROLES } from '../rules/roles.ts';
import { hasControlCharacters, NOT_ONE_LINE } from '../rules/text.ts';
import { givenPassword, oneTimeCode } from './auth.ts';
import { id, listInput, oneOf, uploadName } from './inputs.ts';
import { operation } from './operation.ts';
import { download, nothing, one, page, plain } from './output.ts';
import { ACCOUNT_TYPES, personInput } from './signup.ts';

export const LARGEST_PICTURE = 2;

const profile = z.object({
  id: z.int(),
  name: z.string(),
  firstname: z.string(),
  lastname: z.string(),
  email: z.string(),
  mobile: z.string().nullable(),
  country: z.string().nullable(),
  picture: z.string().nullable().describe('Its path on this server'),
  role: z.enum(USER_ROLES),
  mfa: z.enum(['off', 'on']),
  mfaPending: z.boolean().describe('A new app waits for its first code'),
  mfaRequired: z.boolean(),
  recoveryCodesLeft: z.int(),
  unpaidInvoices: z.int(),
  boltCount: z.int().describe("The account's own, archived ones too"),
});

const detail = z
  .string()
  .trim()
  .max(200)
  .refine((text) => !hasControlCharacters(text), NOT_ONE_LINE);
const details = z.object({
  company: detail,
  vatNumber: detail,
  address: detail,
  postalCode: detail,
  city: detail,
});
const customer = details.extend({
  id: z.int(),
  name: z.string(),
  accountType: z.enum(ACCOUNT_TYPES),
  currency: z.string(),
  use_checkout: z.boolean(),
});

const signIn = z.object({
  id: z.int(),
  client: z.string(),
  ip: z.string().nullable(),
  isCurrent: z.boolean(),
  createdAt: z.string(),
  lastUsedAt: z.string().nullable(),
});

export type Profile = z.output<typeof profile>;
export type Customer = z.output<typeof customer>;
export type SignIn = z.output<typeof signIn>;

const none = z.object({});
const withPassword = z.object({ password: givenPassword.describe('The present one') });
const oneProfile = one({ type: 'users', schema: profile });
const oneCustomer = one({ type: 'customers', schema: customer });
const recoveryCodes = plain(
  z.object({ recoveryCodes: z.array(z.string()).describe('Given this once') }),
);
const base = { topics: ['session'], beforeSetup: true, input: none } as const;
const read = { ...base, method: 'GET', access: { for: 'account' }, danger: 'read' } as const;
const change = {
  ...base,
  method: 'POST',
  access: { for: 'account', inPerson: true },
  danger: 'change',
  output: oneProfile,
} as const;
const guarded = { ...change, input: withPassword, secrets: ['password', 'newPassword'] } as const;

export const accountApi = {
  show: operation({
    ...read,
    id: 'account.show',
    summary: 'Show your profile',
    path: 'user-profile',
    output: oneProfile,
  }),
  update: operation({
    ...change,
    id: 'account.update',
    summary: 'Change your name, mobile number or country',
    method: 'PATCH',
    path: 'user-profile',
    input: personInput.partial(),
  }),
  changeEmail: operation({
    ...guarded,
    id: 'account.changeEmail',
    summary: 'Change your address, once the link that is mailed to it is followed',
    path: 'user-profile/email',
    input: withPassword.extend({ email: emailAddress }),
    output: plain(z.object({ email: z.string() })),
  }),
  setPicture: operation({
    ...change,
    id: 'account.setPicture',
    summary: 'Set your picture. The body is the file, or a form with the part `picture`',
    path: 'user-profile/picture',
    input: z.object({ picture: uploadName.optional() }),
    rawBody: true,
  }),
  removePicture: operation({
    ...change,
    id: 'account.removePicture',
    summary: 'Remove your picture',
    method: 'DELETE',
    path: 'user-profile/picture',
  }),
  picture: operation({
    ...read,
    id: 'account.picture',
    summary: "Give a profile's picture",
    path: 'pictures/{pictureKey}',
    access: { for: 'anyone' },
    input: z.object({ pictureKey: z.string().regex(/^\w{1,100}$/) }),
    output: download,
  }),
  customer: operation({
    ...read,
    id: 'account.customer',
    summary: "Show your account's details",
    path: 'customer',
    output: oneCustomer,
  }),
  updateCustomer: operation({
    ...change,
    id: 'account.updateCustomer',
    summary: "Change your account's details",
    method: 'PATCH',
    path: 'customer',
    access: { for: 'account' },
    input: details.extend({ accountType: oneOf(ACCOUNT_TYPES) }).partial(),
    output: oneCustomer,
    topics: ['session', 'bolts'],
  }),
  changePassword: operation({
    ...guarded,
    id: 'account.changePassword',
    summary: 'Change your password, and end your other sessions',
    method: 'PUT',
    path: 'user-profile/password',
    input: withPassword.extend({ newPassword }),
  }),
  startMfa: operation({
    ...guarded,
    id: 'account.startMfa',
    summary: 'Make a secret for an authenticator app',
    path: 'user-profile/mfa',
    output: plain(z.object({ secret: z.string(), uri: z.string() })),
  }),
  confirmMfa: operation({
    ...change,
    id: 'account.confirmMfa',
    summary: "Turn MFA on with the app's first code",
    path: 'user-profile/mfa/confirm',
    input: z.object({ otp: oneTimeCode }),
    output: recoveryCodes,
    secrets: ['otp'],
  }),
  disableMfa: operation({
    ...guarded,
    id: 'account.disableMfa',
    summary: 'Turn MFA off',
    path: 'user-profile/mfa/disable',
  }),
  newRecoveryCodes: operation({
    ...guarded,
    id: 'account.newRecoveryCodes',
    summary: 'Replace your recovery codes',
    path: 'user-profile/mfa/recovery-codes',
    output: recoveryCodes,
  }),
  sessions: operation({
    ...read,
    id: 'account.sessions',
    summary: 'List your sessions, newest first',
    path: 'sessions',
    access: change.access,
    input: listInput,
    output: page({ type: 'sessions', schema: signIn }),
  }),
  revokeSession: operation({
    ...change,
    id: 'account.revokeSession',
    summary: 'End one of your sessions',
    method: 'DELETE',
    path: 'sessions/{sessionId}',
    input: z.object({ sessionId: id }),
    output: nothing,
    danger: 'destroy',
  }),
  delete: operation({
    ...guarded,
    id: 'account.delete',
    summary: 'Delete your account, once it has no Bolts',
    path: 'user-profile/delete',
    output: nothing,
    danger: 'destroy',
    topics: [],
  }),
  learning: operation({
    ...read,
    id: 'account.learning',
    summary: "Give the address of the provider's courses, if it has any",
    path: 'start-learning',
    output: plain(z.object({ url: z.string().nullable() })),
  }),
  feedbackSignIn: operation({
    ...read,
    id: 'account.feedbackSignIn',
    summary: 'Give the address that signs you in to the feedback portal',
    path: 'sso/canny',
    access: change.access,
    beforeSetup: undefined,
    input: z.object({
      companyID: shortText,
      redirect: z.url({ protocol: /^https$/, error: 'The value must be an https URL' }).max(2000),
    }),
    output: plain(z.object({ url: z.string() })),
  }),
};
