import {
  accountApi,
  LARGEST_PICTURE,
  type Customer,
  type Profile,
  type SignIn,
} from '../api/account.ts';
import type { FieldErrors } from '../api/errors.ts';
import type { Client } from '../client/client.ts';
import { listAll } from '../client/paging.ts';
import { CANNOT_DISABLE_MFA, whyNotDeletable } from '../rules/accounts.ts';
import { action, DELETE, type Choice, type Fact, type Identified, type Subject } from './action.ts';
import { asId } from './find.ts';
import { PERSON_FIELDS } from './signup.ts';

/** The caller's own, of which there is one. */
function own<Row extends Identified & { name: string }>(
  noun: string,
  load: (client: Client) => Promise<Row>,
): Subject<Row> {
  const nameOf = (row: Row): string => row.name;
  return {
    noun,
    key: 'ownId',
    isOwn: true,
    idOf: (row) => row.id,
    nameOf,
    describe: nameOf,
    find: async (client) => [await load(client)],
  };
}

export const profileSubject = own<Profile>('profile', (client) => client.call(accountApi.show, {}));
export const detailsSubject = own<Customer>('account', (client) =>
  client.call(accountApi.customer, {}),
);

const sessionSubject: Subject<SignIn> = {
  noun: 'session',
  key: 'sessionId',
  idOf: (session) => session.id,
  nameOf: (session) => session.client,
  describe: (session) => session.client,
  find: async (client, id) =>
    (await listAll(client, accountApi.sessions, {})).filter((session) => session.id === asId(id)),
};

export const ACCOUNT_TYPE_CHOICES: readonly Choice[] = [
  { value: 'personal', label: 'Personal', hint: 'For my own sites.' },
  { value: 'business', label: 'Business', hint: "For my company's sites." },
  { value: 'agency', label: 'Agency', hint: "For my clients' sites." },
];

const PASSWORD = { name: 'password', label: 'Current password', kind: 'secret' } as const;
const password = 'a long password';
const onProfile = { subject: profileSubject, fields: [], example: {} };
const guarded = { ...onProfile, fields: [PASSWORD], example: { password } };

export const editProfile = action({
  ...onProfile,
  id: 'account.edit',
  label: 'Save profile',
  operation: accountApi.update,
  edits: true,
  fields: PERSON_FIELDS.map((field) =>
    field.name === 'country' ? { ...field, optional: true as const } : field,
  ),
  command: { name: 'account update' },
  example: { firstname: 'Example' },
  success: () => 'Your profile has been saved.',
});

export const changeEmail = action({
  ...onProfile,
  id: 'account.changeEmail',
  label: 'Change email address',
  operation: accountApi.changeEmail,
  fields: [{ name: 'email', label: 'New email address', kind: 'text' }, PASSWORD],
  command: { name: 'account email', arguments: ['email'] },
  example: { email: 'new@example.com', password },
  success: ({ email }) =>
    `Follow the link that has been mailed to ${email}. Until then your address stays.`,
});

export const setPicture = action({
  ...onProfile,
  id: 'account.setPicture',
  label: 'Upload picture',
  operation: accountApi.setPicture,
  fields: [
    {
      name: 'picture',
      label: 'Picture',
      hint: `PNG, JPEG, GIF or WebP, of at most ${LARGEST_PICTURE} MB`,
      kind: 'upload',
    },
  ],
  check: ({ picture }): FieldErrors => (picture ? {} : { picture: 'Choose a file' }),
  command: { name: 'account picture set', arguments: ['picture'] },
  example: { picture: 'me.png' },
  success: () => 'Your picture has been set.',
});

export const removePicture = action({
  ...onProfile,
  id: 'account.removePicture',
  label: 'Remove picture',
  operation: accountApi.removePicture,
  command: { name: 'account picture remove' },
  offered: ({ picture }) => picture !== null,
  success: () => 'Your picture has been removed.',
});

export const DETAIL_LABELS = {
  company: 'Company',
  vatNumber: 'VAT number',
  address: 'Address',
  postalCode: 'Postal code',
  city: 'City',
};

export const editDetails = action({
  id: 'account.editDetails',
  label: 'Save details',
  operation: accountApi.updateCustomer,
  subject: detailsSubject,
  edits: true,
  fields: [
    {
      name: 'accountType',
      flag: 'type',
      label: 'Account type',
      kind: 'choice',
      choices: ACCOUNT_TYPE_CHOICES,
    },
    ...Object.entries(DETAIL_LABELS).map(([name, label]) => ({
      name: name as keyof typeof DETAIL_LABELS,
      label,
      kind: 'text' as const,
      initial: '',
    })),
  ],
  command: { name: 'account details update' },
  example: { company: 'Example Ltd' },
  success: ({ name }) => `The details of ${name} have been saved.`,
});

export const changePassword = action({
  ...onProfile,
  id: 'account.changePassword',
  label: 'Change password',
  operation: accountApi.changePassword,
  fields: [
    PASSWORD,
    { name: 'newPassword', label: 'New password', hint: 'At least 10 characters', kind: 'secret' },
  ],
  command: { name: 'account password' },
  example: { password, newPassword: 'a new long password' },
  success: () => 'Your password has been changed, and your other sessions have ended.',
});

export const startMfa = action({
  ...guarded,
  id: 'account.startMfa',
  label: 'Set up authenticator app',
  operation: accountApi.startMfa,
  command: { name: 'account mfa setup' },
  success: () => 'Add this to your authenticator app, and then confirm its code.',
  facts: (_client, { secret, uri }) => [{ label: 'Secret', value: secret, qr: uri, once: true }],
});

function codeFacts(_client: Client, { recoveryCodes }: { recoveryCodes: string[] }): Fact[] {
  const half = recoveryCodes.length / 2;
  return recoveryCodes.slice(0, half).map((code, index) => ({
    label: index === 0 ? 'Recovery codes' : '',
    value: `${code}  ${recoveryCodes[index + half]}`,
    once: true,
  }));
}

export const confirmMfa = action({
  ...onProfile,
  id: 'account.confirmMfa',
  label: 'Confirm code',
  operation: accountApi.confirmMfa,
  fields: [{ name: 'otp', label: 'Code from the app', kind: 'text' }],
  command: { name: 'account mfa confirm', arguments: ['otp'] },
  example: { otp: '123456' },
  offered: ({ mfaPending }) => mfaPending,
  success: () => 'MFA is on. Each recovery code signs you in once without the app.',
  facts: codeFacts,
});

export const newRecoveryCodes = action({
  ...guarded,
  id: 'account.newRecoveryCodes',
  label: 'New recovery codes',
  operation: accountApi.newRecoveryCodes,
  command: { name: 'account mfa recovery-codes' },
  offered: ({ mfa }) => mfa === 'on',
  success: () => 'The old recovery codes no longer work.',
  facts: codeFacts,
});

export const disableMfa = action({
  ...guarded,
  id: 'account.disableMfa',
  label: 'Disable MFA',
  operation: accountApi.disableMfa,
  command: { name: 'account mfa disable' },
  offered: ({ mfa }) => mfa === 'on',
  blocked: ({ mfaRequired }) => (mfaRequired ? CANNOT_DISABLE_MFA : undefined),
  success: () => 'MFA is off.',
});

export const revokeSession = action({
  id: 'account.revokeSession',
  label: 'Revoke session',
  operation: accountApi.revokeSession,
  subject: sessionSubject,
  fields: [],
  command: { name: 'account sessions revoke', arguments: ['sessionId'] },
  example: {},
  confirm: ({ client, isCurrent }) => ({
    question: isCurrent ? 'This signs you out here. Go on?' : `Sign out ${client}?`,
  }),
  success: () => 'The session has ended.',
});

export const deleteAccount = action({
  ...guarded,
  id: 'account.delete',
  label: 'Delete account',
  operation: accountApi.delete,
  command: { name: 'account delete' },
  blocked: whyNotDeletable,
  confirm: ({ email }) => ({
    question: `This deletes ${email} for good, with its keys and tokens.`,
    typed: DELETE,
  }),
  success: () => 'Your account has been deleted.',
});

export const ACCOUNT_ACTIONS = [
  editProfile,
  changeEmail,
  setPicture,
  removePicture,
  changePassword,
  startMfa,
  confirmMfa,
  newRecoveryCodes,
  disableMfa,
  deleteAccount,
];
