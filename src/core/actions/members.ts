import { membersApi, type Member } from '../api/members.ts';
import { listAll } from '../client/paging.ts';
import { ROLE_LABELS } from '../rules/accounts.ts';
import { nameKey } from '../rules/text.ts';
import { action, type Action, type Field, type Subject } from './action.ts';
import { whyBoltDeleted } from '../rules/bolt-deletion.ts';
import { asId, withIdOrBoltName } from './find.ts';
import { NOT_ALLOWED } from './form.ts';
import { boltSubject } from './subjects.ts';

const memberSubject: Subject<Member> = {
  noun: 'user',
  key: 'userId',
  idOf: (member) => member.id,
  nameOf: (member) => member.email,
  parent: ({ boltId }) => ({ boltId }),
  describe: (member) => member.email,
  find: async (client, reference, within) =>
    (await listAll(client, membersApi.list, { boltId: Number(within.boltId) })).filter(
      ({ id, email }) => id === asId(reference) || email === nameKey(reference),
    ),
};

const invitationSubject: Subject<Member> = {
  noun: 'invitation',
  key: 'invitationId',
  idOf: (invitation) => invitation.id,
  nameOf: (invitation) => invitation.boltName,
  describe: (invitation) => invitation.boltName,
  find: async (client, reference) =>
    withIdOrBoltName(await listAll(client, membersApi.invitations, {}), reference),
};

const ROLE_FIELD: Field<'role'> = {
  name: 'role',
  label: 'Role',
  kind: 'choice',
  initial: 'developer',
  choices: [
    {
      value: 'admin',
      label: ROLE_LABELS.admin,
      hint: 'All but deleting or transferring the Bolt.',
    },
    { value: 'developer', label: ROLE_LABELS.developer, hint: 'Works on sites and databases.' },
    { value: 'technical', label: ROLE_LABELS.technical, hint: 'Reads, and gets alerts.' },
    { value: 'billing', label: ROLE_LABELS.billing, hint: 'Sees the Bolt and its plan.' },
  ],
};

const SITES_FIELD = {
  name: 'sites',
  label: 'Sites',
  hint: 'Names with commas between. All if empty',
  kind: 'text',
  initial: '',
} as const;

export const inviteMember = action({
  id: 'members.invite',
  label: 'Invite user',
  operation: membersApi.invite,
  subject: boltSubject,
  fields: [
    { name: 'mail', flag: 'email', label: 'Email address', kind: 'text' },
    ROLE_FIELD,
    SITES_FIELD,
  ],
  command: { name: 'bolts users invite', arguments: ['mail'] },
  example: { mail: 'colleague@example.com', role: 'technical' },
  blocked: whyBoltDeleted,
  success: (_nothing, bolt) => `The invitation to ${bolt.name} has been sent.`,
});

const onMember = (
  name: string,
): Pick<Action<Member>, 'subject' | 'command'> & {
  fields: [];
  example: Record<string, never>;
} => ({
  subject: memberSubject,
  command: { name: `bolts users ${name}`, arguments: ['userId'] },
  fields: [],
  example: {},
});

export const editMember = action({
  ...onMember('update'),
  id: 'members.edit',
  label: 'Edit user',
  operation: membersApi.update,
  edits: true,
  fields: [ROLE_FIELD, SITES_FIELD],
  // Empty would mean all, so a limit whose sites are all gone must not look like that.
  present: ({ sites }) => ({
    sites: sites
      ? sites.map(({ id, title }) => (title.includes(',') ? id : title)).join(', ') || 'none'
      : '',
  }),
  example: { role: 'billing' },
  success: ({ email, role }) => `${email} is now ${ROLE_LABELS[role].toLowerCase()}.`,
});

export const reinviteMember = action({
  ...onMember('reinvite'),
  id: 'members.reinvite',
  label: 'Re-invite',
  operation: membersApi.reinvite,
  offered: ({ pending }) => pending,
  success: (_nothing, { email }) => `The invitation has been sent to ${email} again.`,
});

function whyNotRemovable({ isYou, permissions }: Member): string | undefined {
  return isYou || permissions.includes('member.manage') ? undefined : NOT_ALLOWED;
}

export const cancelInvitation = action({
  ...onMember('cancel'),
  id: 'members.cancel',
  label: 'Cancel invitation',
  operation: membersApi.remove,
  offered: ({ pending }) => pending,
  blocked: (member) =>
    whyNotRemovable(member) ??
    (member.pending ? undefined : 'It has been accepted. Remove the user instead.'),
  success: (_nothing, { email }) => `The invitation to ${email} has been cancelled.`,
});

export const removeMember = action({
  ...onMember('remove'),
  id: 'members.remove',
  label: 'Remove user',
  operation: membersApi.remove,
  offered: ({ pending }) => !pending,
  blocked: whyNotRemovable,
  confirm: ({ email, boltName }) => ({
    question: `${email} loses access to ${boltName} at once, over SSH too. The sites that they could work on get new site keys and deployment URLs. Go on?`,
  }),
  success: (_nothing, { email }) => `${email} has been removed.`,
});

const answering = { subject: invitationSubject, fields: [], example: {} };

export const acceptInvitation = action({
  ...answering,
  id: 'members.accept',
  label: 'Accept invitation',
  operation: membersApi.accept,
  command: { name: 'account invitations accept', arguments: ['invitationId'] },
  success: (_nothing, { boltName }) => `You now have access to ${boltName}.`,
});

export const declineInvitation = action({
  ...answering,
  id: 'members.decline',
  label: 'Decline invitation',
  operation: membersApi.decline,
  command: { name: 'account invitations decline', arguments: ['invitationId'] },
  success: (_nothing, { boltName }) => `The invitation to ${boltName} has been declined.`,
});

export const MEMBER_ACTIONS = [editMember, reinviteMember, cancelInvitation, removeMember];
