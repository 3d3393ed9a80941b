import * as z from 'zod';
import { remark, shortText } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { publicKey } from '../rules/ssh-keys.ts';
import { id, lifetime, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page, plain } from './output.ts';

const kind = z.enum(['staff', 'vhost', 'customer']).describe("`vhost`: a site's own key");

const key = z.object({
  id: z.int(),
  comment: z.string(),
  sshkey: z.string(),
  keyType: z.string(),
  keyLength: z.int(),
  fingerprint: z.string(),
  type: kind,
  enabled: z.boolean(),
  owner: z.string().nullable().describe("Its user's address"),
  environment_id: z.int().nullable(),
  createdAt: z.string(),
});

const grant = z.object({
  id: z.int(),
  sshkey_id: z.int(),
  comment: z.string(),
  customer: z.string().describe('Whose key it is'),
  fingerprint: z.string(),
  type: kind,
  status: z.enum(['active', 'expired']),
  enabled: z.boolean(),
  expires_at: z.string().nullable().describe('Null means never'),
  reason: z.string().nullable(),
  environmentId: z.int(),
  environmentTitle: z.string(),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

export type SshKey = z.output<typeof key>;
export type SshGrant = z.output<typeof grant>;

const keyResource = { type: 'ssh_keys', schema: key };
const grantResource = { type: 'ssh_access', schema: grant };
const keyInput = z.object({ keyId: id });
const read = { method: 'GET', danger: 'read', topics: ['ssh'] } as const;
const manage = { access: { for: 'site', needs: 'ssh.manage' }, topics: ['ssh'] } as const;

const newKey = z.object({
  sshkey: publicKey,
  comment: z
    .union([z.literal(''), shortText])
    .optional()
    .describe("The key's own if absent"),
});

const adding = {
  method: 'POST',
  output: one(keyResource),
  status: 201,
  danger: 'change',
  topics: ['ssh'],
  // What is sent may be a private key.
  secrets: ['sshkey'],
} as const;

export const sshApi = {
  listKeys: operation({
    ...read,
    id: 'ssh.listKeys',
    summary: "List your own SSH keys, or a site's",
    path: 'ssh-keys',
    access: { for: 'caller' },
    input: listInput.extend({
      siteId: id.optional(),
      environmentId: id.optional().describe('The same as `siteId`'),
    }),
    output: page(keyResource),
  }),
  showKey: operation({
    ...read,
    id: 'ssh.showKey',
    summary: 'Show an SSH key',
    path: 'ssh-keys/{keyId}',
    access: { for: 'caller' },
    input: keyInput,
    output: one(keyResource),
  }),
  addKey: operation({
    ...adding,
    id: 'ssh.addKey',
    summary: 'Add a key of your own, to grant access to later, or a key that opens one site',
    path: 'ssh-keys',
    access: { for: 'caller' },
    input: newKey.extend({
      siteId: id.optional(),
      environment_id: id.optional().describe('The same as `siteId`'),
    }),
  }),
  listStaffKeys: operation({
    ...read,
    id: 'ssh.listStaffKeys',
    summary: 'List the SSH keys of all staff',
    path: 'ssh-management',
    access: { for: 'admin' },
    input: listInput,
    output: page(keyResource),
  }),
  addStaffKey: operation({
    ...adding,
    id: 'ssh.addStaffKey',
    summary: 'Add a key for a staff member',
    path: 'ssh-management',
    access: { for: 'admin' },
    input: newKey.extend({ userId: id }),
  }),
  deleteKey: operation({
    id: 'ssh.deleteKey',
    summary: 'Delete a key from all Bolts and sites, and end their sessions',
    method: 'DELETE',
    path: 'ssh-keys/{keyId}',
    access: { for: 'caller' },
    input: keyInput,
    output: nothing,
    danger: 'destroy',
    topics: ['ssh'],
  }),
  listGrants: operation({
    ...read,
    id: 'ssh.listGrants',
    summary: 'List the SSH access that has been granted',
    path: 'ssh-access',
    access: { for: 'caller' },
    input: listInput.extend({
      siteId: id.optional(),
      type: oneOf(['staff', 'customer']).optional(),
    }),
    output: page(grantResource),
  }),
  listGrantsInSite: operation({
    ...read,
    id: 'ssh.listGrantsInSite',
    summary: 'List who has been granted SSH access to a site',
    path: 'environments/{siteId}/ssh-access',
    access: { for: 'site', needs: 'site.logs' },
    input: listInput.extend({ siteId: id }),
    output: page(grantResource),
  }),
  grant: operation({
    ...manage,
    id: 'ssh.grant',
    summary: 'Let one of your keys into a site. Granting again sets a new expiry',
    method: 'POST',
    path: 'environments/{siteId}/ssh-access',
    input: z.object({
      siteId: id,
      sshkey_id: id,
      expiration: lifetime,
      reason: remark.optional().describe("Staff must give one for a customer's site"),
    }),
    output: one(grantResource),
    status: 201,
    danger: 'change',
  }),
  revoke: operation({
    ...manage,
    id: 'ssh.revoke',
    summary: "Take back granted access, and end the site's sessions",
    method: 'DELETE',
    path: 'environments/{siteId}/ssh-access/{grantId}',
    input: z.object({ siteId: id, grantId: id }),
    output: nothing,
    danger: 'destroy',
  }),
  resetPassword: operation({
    ...manage,
    id: 'ssh.resetPassword',
    summary: "Give a site a new SSH password, shown once, and end the site's sessions",
    method: 'POST',
    path: 'environments/{siteId}/ssh-password',
    input: z.object({ siteId: id }),
    output: plain(z.object({ username: z.string(), password: z.string() })),
    danger: 'change',
  }),
};
