import * as z from 'zod';
import { emailAddress } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { nameKey } from '../rules/text.ts';
import { id, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page } from './output.ts';

const MEMBER_ROLES = ['admin', 'developer', 'technical', 'billing'] as const;

const member = z.object({
  id: z.int().describe("The membership's, which an invitation has too"),
  name: z.string().nullable(),
  email: z.string(),
  mobile: z.string().nullable(),
  country: z.string().nullable(),
  role: z.enum(MEMBER_ROLES),
  sites: z
    .array(z.object({ id: z.int(), title: z.string() }))
    .nullable()
    .describe("Null for all of the Bolt's"),
  pending: z.boolean(),
  expired: z.boolean(),
  isYou: z.boolean(),
  boltId: z.int(),
  boltName: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});
export type Member = z.output<typeof member>;

const resource = { type: 'bolt_users', schema: member };
const sites = z
  .union(
    [
      z.string().transform((text) => text.split(/[,\r\n]/)),
      z.array(z.coerce.string<string | number>()),
    ],
    'The value must be a list of sites.',
  )
  .transform((names) => names.map(nameKey).filter(Boolean))
  .optional()
  .describe('The ids or names of the sites that it is limited to. Empty for all');
const onMember = z.object({ boltId: id, userId: id });
const MEMBER = 'bolts/{boltId}/users/{userId}';
const manage = {
  method: 'POST',
  access: { for: 'bolt', needs: 'member.manage' },
  danger: 'change',
  topics: ['members', 'ssh', 'sites', 'bolts'],
  output: nothing,
} as const;
const answering = {
  ...manage,
  access: { for: 'account', inPerson: true },
  input: z.object({ invitationId: id }),
} as const;
const listing = {
  method: 'GET',
  danger: 'read',
  topics: ['members'],
  output: page(resource),
} as const;

export const membersApi = {
  list: operation({
    ...listing,
    id: 'members.list',
    summary: "List a Bolt's users and invitations",
    path: 'bolts/{boltId}/users',
    access: { for: 'bolt', needs: 'bolt.read' },
    input: listInput.extend({ boltId: id }),
  }),
  invite: operation({
    ...manage,
    id: 'members.invite',
    summary: 'Invite someone to a Bolt by mail',
    path: 'bolts/{boltId}/invite',
    input: z.object({
      boltId: id,
      mail: emailAddress,
      role: oneOf(MEMBER_ROLES).default('developer'),
      sites,
    }),
  }),
  reinvite: operation({
    ...manage,
    id: 'members.reinvite',
    summary: 'Send an invitation again',
    path: `${MEMBER}/invite`,
    input: onMember,
  }),
  update: operation({
    ...manage,
    id: 'members.update',
    summary: "Change a Bolt user's role or sites",
    method: 'PUT',
    path: MEMBER,
    input: onMember.extend({ role: oneOf(MEMBER_ROLES).optional(), sites }),
    output: one(resource),
  }),
  remove: operation({
    ...manage,
    id: 'members.remove',
    summary: 'Remove a Bolt user or cancel an invitation. Anyone may remove themselves',
    method: 'DELETE',
    path: MEMBER,
    access: { for: 'bolt', needs: 'bolt.read' },
    input: onMember,
    danger: 'destroy',
    inArchive: true,
    whileUnpaid: true,
  }),
  invitations: operation({
    ...listing,
    id: 'members.invitations',
    summary: 'List the invitations to you',
    path: 'invitations',
    access: { for: 'account' },
    input: listInput,
  }),
  accept: operation({
    ...answering,
    id: 'members.accept',
    summary: 'Accept an invitation',
    path: 'invitations/{invitationId}/accept',
  }),
  decline: operation({
    ...answering,
    id: 'members.decline',
    summary: 'Decline an invitation',
    path: 'invitations/{invitationId}/decline',
  }),
};
