import { acceptInvitation, declineInvitation, MEMBER_ACTIONS } from '../actions/members.ts';
import { TRANSFER_ENDINGS } from '../actions/transfers.ts';
import type { Member } from '../api/members.ts';
import type { Transfer } from '../api/transfers.ts';
import { ROLE_LABELS } from '../rules/accounts.ts';
import { formatDateTime } from '../rules/dates.ts';
import { NONE, type Column, type Tone, type View } from './view.ts';

const role: Column<Member> = { label: 'Role', text: (member) => ROLE_LABELS[member.role] };
const sites: Column<Member> = {
  label: 'Sites',
  text: (member) =>
    member.sites ? member.sites.map(({ title }) => title).join(', ') || 'none' : 'all',
};

export const membersView: View<Member> = {
  title: 'Users and access',
  purpose: 'Who works on this Bolt, besides its owner.',
  empty: 'No users yet.',
  columns: [
    { label: 'Email address', text: ({ email }) => email },
    { label: 'Name', text: ({ name }) => name ?? NONE },
    role,
    sites,
    {
      label: 'Status',
      text: ({ pending, expired }) => (expired ? 'expired' : pending ? 'invited' : 'active'),
      tone: ({ pending, expired }) => (expired ? 'bad' : pending ? 'busy' : 'good'),
    },
  ],
  actions: MEMBER_ACTIONS,
};

export const invitationsView: View<Member> = {
  title: 'Invitations',
  purpose: 'The Bolts that you are invited to, and those that change hands.',
  empty: 'No invitations.',
  columns: [{ label: 'Bolt', text: ({ boltName }) => boltName }, role, sites],
  actions: [acceptInvitation, declineInvitation],
};

const TRANSFER_TONES: Partial<Record<Transfer['status'], Tone>> = {
  pending: 'busy',
  accepted: 'good',
};

export function noTransferText(boltName: string): string {
  return `${boltName} has had no transfer.`;
}

export const transfersView: View<Transfer> = {
  title: 'Transfers',
  purpose: 'Bolts that are handed from you or to you.',
  empty: 'No transfers.',
  columns: [
    { label: 'Bolt', text: ({ boltName }) => boltName },
    { label: 'From', text: ({ fromEmail }) => fromEmail },
    { label: 'To', text: ({ toEmail }) => toEmail },
    {
      label: 'Status',
      text: ({ status }) => status,
      tone: ({ status }) => TRANSFER_TONES[status] ?? 'neutral',
    },
    {
      label: 'Valid until (UTC)',
      text: ({ status, expiresAt }) => (status === 'pending' ? formatDateTime(expiresAt) : NONE),
      dim: true,
    },
  ],
  actions: TRANSFER_ENDINGS,
};
