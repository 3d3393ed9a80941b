import { labelOf } from '../actions/action.ts';
import { ACCESS_CHOICES, deleteKey, revokeAccess, sshCommand } from '../actions/ssh.ts';
import type { Site } from '../api/sites.ts';
import type { SshGrant, SshKey } from '../api/ssh.ts';
import { timeRemaining } from '../rules/dates.ts';
import { createdColumn } from './columns.ts';
import { NONE, type Column, type View } from './view.ts';

const KINDS = { staff: 'Support', vhost: 'Site Key', customer: 'User Key' };

const comment: Column<SshKey | SshGrant> = { label: 'Comment', text: (key) => key.comment };
const kind: Column<SshKey | SshGrant> = { label: 'Kind', text: (key) => KINDS[key.type] };
const fingerprint: Column<SshKey | SshGrant> = {
  label: 'Fingerprint',
  text: (key) => key.fingerprint,
  dim: true,
};
const type: Column<SshKey> = { label: 'Type', text: (key) => key.keyType };

export const keysView: View<SshKey> = {
  title: 'SSH keys',
  purpose: 'Your own keys. Grant one access on the Access page of a site.',
  empty: 'No data. Add SSH Key',
  columns: [comment, kind, type, createdColumn],
  details: [
    comment,
    kind,
    type,
    { label: 'Length', text: (key) => `${key.keyLength}` },
    fingerprint,
    { ...createdColumn, label: 'Date added' },
    { label: 'Public key', text: (key) => key.sshkey, copy: true },
  ],
  actions: [deleteKey],
};

export const grantColumns = {
  comment,
  user: { label: 'User', text: (grant) => grant.customer },
  reason: { label: 'Reason', text: (grant) => grant.reason ?? NONE },
  expires: {
    label: 'Expires',
    text: (grant) => timeRemaining(grant.expires_at, Date.now()),
    tone: (grant) => (grant.enabled ? 'good' : 'neutral'),
  },
} satisfies Record<string, Column<SshGrant>>;

export const grantsView: View<SshGrant> = {
  title: 'Granted access',
  purpose: "People's own keys that open this site.",
  empty: 'No data. Grant SSH Access to this site to see the list of SSH keys',
  columns: [comment, grantColumns.user, kind, grantColumns.reason, grantColumns.expires],
  actions: [revokeAccess],
};

export const loginColumns: readonly Column<Site>[] = [
  { label: 'Access type', text: (site) => labelOf(ACCESS_CHOICES, site.sshAccess) },
  { label: 'Host', text: (site) => site.sshHost, copy: true },
  { label: 'Port', text: (site) => `${site.sshPort}` },
  { label: 'User name', text: (site) => site.internalName, copy: true },
  { label: 'Command', text: sshCommand, copy: true },
  { label: 'Host key', text: (site) => site.sshHostFingerprint ?? NONE, dim: true },
];
