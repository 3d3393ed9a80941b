import { deleteStaffKey, revokeSupportAccess } from '../actions/support-access.ts';
import type { SshGrant, SshKey } from '../api/ssh.ts';
import { createdColumn } from './columns.ts';
import { grantColumns, keysView } from './ssh.ts';
import { NONE, type View } from './view.ts';

export const supportAccessView: View<SshGrant> = {
  title: 'Staff SSH access',
  purpose: "The sites that staff's keys open. Customers see these grants as Support.",
  empty: 'No staff member has SSH access.',
  columns: [
    grantColumns.comment,
    { label: 'Site', text: ({ environmentTitle }) => environmentTitle },
    { ...grantColumns.user, label: 'Staff member' },
    grantColumns.reason,
    grantColumns.expires,
  ],
  actions: [revokeSupportAccess],
};

export const staffKeysView: View<SshKey> = {
  ...keysView,
  title: 'SSH management',
  purpose: 'The keys of all staff. Deleting one ends its access everywhere.',
  empty: 'No staff member has a key.',
  columns: [
    keysView.columns[0],
    { label: 'Staff member', text: ({ owner }) => owner ?? NONE },
    { label: 'Fingerprint', text: ({ fingerprint }) => fingerprint, dim: true, minor: true },
    createdColumn,
  ],
  actions: [deleteStaffKey],
};
