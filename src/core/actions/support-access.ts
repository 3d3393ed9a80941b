import { sitesApi } from '../api/sites.ts';
import { sshApi } from '../api/ssh.ts';
import { listAll } from '../client/paging.ts';
import { HOUR, SECOND } from '../rules/dates.ts';
import { action } from './action.ts';
import {
  deleteKey,
  EXPIRY_FIELD,
  grantSubject,
  isKeyNamed,
  KEY_FIELDS,
  keySubject,
  OWN_KEY_FIELD,
  revokeAccess,
  sshCommand,
  untilText,
} from './ssh.ts';
import { siteSubject } from './subjects.ts';
import { staffSubject } from './users.ts';

export const grantSupportAccess = action({
  id: 'ssh.grantSupport',
  label: 'Grant support access',
  operation: sshApi.grant,
  only: 'staff',
  fields: [
    { name: 'siteId', label: 'Site', kind: 'pick', subject: siteSubject },
    OWN_KEY_FIELD,
    { name: 'reason', label: 'Reason', hint: 'The customer sees it', kind: 'text' },
    { ...EXPIRY_FIELD, initial: `${(3 * HOUR) / SECOND}` },
  ],
  command: { name: 'staff ssh-access create', arguments: ['siteId'] },
  example: { siteId: 'my-shop', sshkey_id: 'laptop', reason: 'Ticket 4711' },
  success: ({ comment, environmentTitle, expires_at }) =>
    `${comment} opens ${environmentTitle}${untilText(expires_at)}.`,
  facts: async (client, { environmentId: siteId }) => [
    {
      key: 'command',
      label: 'Command',
      value: sshCommand(await client.call(sitesApi.show, { siteId })),
    },
  ],
});

export const revokeSupportAccess: typeof revokeAccess = {
  ...revokeAccess,
  id: 'ssh.revokeSupport',
  only: 'staff',
  subject: {
    ...grantSubject,
    find: (client, name, within) => grantSubject.find(client, name, { ...within, type: 'staff' }),
    search: async (client, q) => (await client.call(sshApi.listGrants, { q, type: 'staff' })).rows,
  },
  command: { name: 'staff ssh-access revoke', arguments: ['grantId'] },
};

export const addStaffKey = action({
  id: 'ssh.addStaffKey',
  label: 'Add staff key',
  operation: sshApi.addStaffKey,
  only: 'admin',
  fields: [
    { name: 'userId', label: 'Staff member', kind: 'pick', subject: staffSubject },
    ...KEY_FIELDS,
  ],
  command: { name: 'staff ssh-management create', arguments: ['userId', 'sshkey'] },
  example: { userId: 'support@example.com', sshkey: 'id_ed25519.pub' },
  success: ({ comment, owner }) => `The key ${comment} of ${owner} has been added.`,
});

export const deleteStaffKey: typeof deleteKey = {
  ...deleteKey,
  id: 'ssh.deleteStaffKey',
  only: 'admin',
  subject: {
    ...keySubject,
    find: async (client, name) =>
      (await listAll(client, sshApi.listStaffKeys, {})).filter((key) => isKeyNamed(key, name)),
    search: async (client, q) => (await client.call(sshApi.listStaffKeys, { q })).rows,
  },
  command: { name: 'staff ssh-management delete', arguments: ['keyId'] },
};

export const SUPPORT_ACTIONS = [
  grantSupportAccess,
  revokeSupportAccess,
  addStaffKey,
  deleteStaffKey,
];
