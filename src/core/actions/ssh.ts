import { sitesApi, type Site } from '../api/sites.ts';
import { sshApi, type SshGrant, type SshKey } from '../api/ssh.ts';
import { listAll } from '../client/paging.ts';
import { DAY, formatDateTime, HOUR, SECOND } from '../rules/dates.ts';
import { nameKey } from '../rules/text.ts';
import { action, labelOf, type Choice, type Field, type Subject } from './action.ts';
import { findByIdOrName } from './find.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export function isKeyNamed({ id, comment, fingerprint }: SshKey | SshGrant, name: string): boolean {
  return `${id}` === name || nameKey(comment) === nameKey(name) || fingerprint === name;
}

export const keySubject: Subject<SshKey> = {
  noun: 'key',
  key: 'keyId',
  idOf: (key) => key.id,
  nameOf: (key) => key.comment,
  describe: (key) => `${key.comment} (${key.keyType}, no. ${key.id})`,
  find: (client, name, within) =>
    findByIdOrName(
      name,
      (keyId) => client.call(sshApi.showKey, { keyId }),
      async () =>
        (await listAll(client, sshApi.listKeys, within)).filter((key) => isKeyNamed(key, name)),
    ),
  search: async (client, q) => (await client.call(sshApi.listKeys, { q })).rows,
};

export const grantSubject: Subject<SshGrant> = {
  noun: 'grant',
  key: 'grantId',
  idOf: (grant) => grant.id,
  nameOf: (grant) => grant.comment,
  describe: (grant) => `${grant.comment} (${grant.customer})`,
  parent: (grant) => ({ siteId: grant.environmentId }),
  find: async (client, name, within) =>
    (await listAll(client, sshApi.listGrants, within)).filter((grant) => isKeyNamed(grant, name)),
};

export const ACCESS_CHOICES: readonly Choice[] = [
  { value: 'password_and_keys', label: 'Password and keys', hint: 'Either lets you in.' },
  { value: 'keys', label: 'Keys only', hint: 'The password is refused.' },
  { value: 'none', label: 'None', hint: 'No SSH and no SFTP.' },
];

const EXPIRY_CHOICES: readonly Choice[] = [
  ...(
    [
      ['3h', '3 hours', 3 * HOUR],
      ['1d', '1 day', DAY],
      ['2d', '2 days', 2 * DAY],
      ['3d', '3 days', 3 * DAY],
      ['1w', '1 week', 7 * DAY],
      ['2w', '2 weeks', 14 * DAY],
    ] as const
  ).map(([word, label, time]) => ({ word, label, value: `${time / SECOND}` })),
  { word: 'never', label: 'never', value: '0' },
];

export const EXPIRY_FIELD: Field<'expiration'> = {
  name: 'expiration',
  flag: 'expires',
  label: 'Expires',
  kind: 'choice',
  choices: EXPIRY_CHOICES,
  initial: '0',
};

export const OWN_KEY_FIELD: Field<'sshkey_id'> = {
  name: 'sshkey_id',
  flag: 'key',
  label: 'Key',
  hint: 'One of your own SSH keys',
  kind: 'pick',
  subject: keySubject,
};

export function untilText(expiry: string | null): string {
  return expiry ? ` until ${formatDateTime(expiry)} UTC` : '';
}

export function sshCommand({ internalName, sshHost, sshPort }: Site): string {
  return `ssh ${sshPort === 22 ? '' : `-p ${sshPort} `}${internalName}@${sshHost}`;
}

const onSite = { subject: siteSubject, blocked: whyDeleted };

export const setSshAccess = action({
  ...onSite,
  id: 'ssh.setAccess',
  label: 'Change SSH access',
  operation: sitesApi.update,
  edits: true,
  fields: [{ name: 'sshAccess', label: 'Access type', kind: 'choice', choices: ACCESS_CHOICES }],
  command: { name: 'access set', arguments: ['sshAccess'] },
  example: { sshAccess: 'keys' },
  success: ({ title, sshAccess }) =>
    `SSH and SFTP access to ${title}: ${labelOf(ACCESS_CHOICES, sshAccess).toLowerCase()}.`,
});

export const resetSshPassword = action({
  ...onSite,
  id: 'ssh.resetPassword',
  label: 'Reset SSH password',
  operation: sshApi.resetPassword,
  fields: [],
  command: { name: 'access reset-password' },
  example: {},
  confirm: ({ title }) => ({
    question: `The old password of ${title} stops working, and its SSH sessions end. Reset it?`,
  }),
  success: (_login, { title, sshAccess }) =>
    `${title} has a new SSH password.${sshAccess === 'password_and_keys' ? '' : ' Its access type takes no password now.'}`,
  facts: (_client, { password }, site) => [
    { key: 'command', label: 'Command', value: sshCommand(site) },
    { key: 'password', label: 'Password', value: password, once: true },
  ],
});

export const KEY_FIELDS: readonly Field<'sshkey' | 'comment'>[] = [
  {
    name: 'sshkey',
    flag: 'file',
    label: 'Public key',
    hint: 'Such as ~/.ssh/id_ed25519.pub',
    kind: 'file',
  },
  {
    name: 'comment',
    label: 'Comment',
    hint: "The key's own if empty",
    kind: 'text',
    optional: true,
  },
];

const adding = {
  operation: sshApi.addKey,
  fields: KEY_FIELDS,
  command: { name: 'ssh-keys add', arguments: ['sshkey'] },
  example: { sshkey: 'id_ed25519.pub' },
};

export const addUserKey = action({
  ...adding,
  id: 'ssh.addUserKey',
  label: 'Add SSH key',
  success: (key) => `The key ${key.comment} has been added. Grant it access to a site to use it.`,
});

export const addSiteKey = action({
  ...adding,
  ...onSite,
  id: 'ssh.addSiteKey',
  label: 'Add environment key',
  success: (key, site) => `The key ${key.comment} opens ${site.title}: ${sshCommand(site)}`,
});

export const deleteKey = action({
  id: 'ssh.deleteKey',
  label: 'Delete key',
  operation: sshApi.deleteKey,
  subject: keySubject,
  fields: [],
  command: { name: 'ssh-keys delete', arguments: ['keyId'] },
  example: {},
  confirm: ({ comment }) => ({
    question: `This removes ${comment} from all Bolts and sites, and ends their SSH sessions. Delete it?`,
  }),
  success: (_nothing, { comment }) => `The key ${comment} has been deleted.`,
});

export const grantAccess = action({
  ...onSite,
  id: 'ssh.grant',
  label: 'Grant SSH access',
  operation: sshApi.grant,
  fields: [
    OWN_KEY_FIELD,
    EXPIRY_FIELD,
    {
      name: 'reason',
      label: 'Reason',
      hint: "Staff must give one for a customer's site",
      kind: 'text',
      optional: true,
    },
  ],
  command: { name: 'access grant' },
  example: { sshkey_id: '3' },
  success: ({ comment, expires_at }, site) =>
    `${comment} opens ${site.title}${untilText(expires_at)}: ${sshCommand(site)}`,
});

export const revokeAccess = action({
  id: 'ssh.revoke',
  label: 'Revoke access',
  operation: sshApi.revoke,
  subject: grantSubject,
  fields: [],
  command: { name: 'access revoke', arguments: ['grantId'] },
  example: {},
  confirm: ({ comment }) => ({
    question: `The key ${comment} no longer opens this site, and the site's SSH sessions end. Revoke it?`,
  }),
  success: (_nothing, { comment }) => `The access of ${comment} has been revoked.`,
});
