import { ACCOUNT_ACTIONS, DETAIL_LABELS, editDetails, revokeSession } from '../actions/account.ts';
import type { Customer, Profile, SignIn } from '../api/account.ts';
import { MFA_SETUP_NEEDED } from '../rules/accounts.ts';
import { formatDateTime } from '../rules/dates.ts';
import { countOf } from '../rules/text.ts';
import { NONE, type View } from './view.ts';

export function mfaText({ mfa, recoveryCodesLeft }: Profile): string {
  return mfa === 'on' ? `on, with ${countOf(recoveryCodesLeft, 'recovery code')} left` : 'off';
}

export const profileView: View<Profile> = {
  title: 'Profile',
  purpose: 'Who you are signed in as.',
  empty: NONE,
  columns: [
    { label: 'Name', text: ({ name }) => name },
    { label: 'Email address', text: ({ email }) => email },
    { label: 'Role', text: ({ role }) => role },
    { label: 'Mobile number', text: ({ mobile }) => mobile ?? NONE },
    { label: 'Country', text: ({ country }) => country ?? NONE },
    { label: 'Picture', text: ({ picture }) => (picture ? 'set' : NONE) },
    { label: 'MFA', text: mfaText },
  ],
  actions: ACCOUNT_ACTIONS,
  notice: ({ mfa, mfaRequired }) => (mfaRequired && mfa === 'off' ? MFA_SETUP_NEEDED : null),
};

export const detailsView: View<Customer> = {
  title: 'Customer details',
  purpose: 'Whom your Bolts belong to.',
  empty: NONE,
  columns: [
    { label: 'Name', text: ({ name }) => name },
    { label: 'Account type', text: ({ accountType }) => accountType },
    { label: 'Currency', text: ({ currency }) => currency },
    ...Object.entries(DETAIL_LABELS).map(([name, label]) => ({
      label,
      text: (row: Customer) => row[name as keyof typeof DETAIL_LABELS] || NONE,
    })),
  ],
  actions: [editDetails],
};

export const sessionsView: View<SignIn> = {
  title: 'Sessions',
  purpose: 'Where you are signed in.',
  empty: 'No sessions.',
  columns: [
    { label: 'Client', text: ({ client, isCurrent }) => client + (isCurrent ? ' (this one)' : '') },
    { label: 'Address', text: ({ ip }) => ip ?? NONE },
    {
      label: 'Last used (UTC)',
      text: ({ lastUsedAt, createdAt }) => formatDateTime(lastUsedAt ?? createdAt),
      dim: true,
    },
  ],
  actions: [revokeSession],
};
