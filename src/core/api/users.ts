import * as z from 'zod';
import { emailAddress, newPassword, shortText } from '../rules/names.ts';
import { USER_ROLES } from '../rules/roles.ts';
import { shares } from './allocation.ts';
import { signupState } from './auth.ts';
import { id, oneOf, searchText, sortedListInput } from './inputs.ts';
import { LOCK_TYPES } from './lockdowns.ts';
import { operation } from './operation.ts';
import { nothing, one, page } from './output.ts';

const user = z.object({
  id: z.int(),
  name: z.string(),
  email: z.string(),
  role: z.enum(USER_ROLES),
  customerId: z.int().describe("The account that the user's Bolts belong to"),
  signupState,
  accountName: z.string(),
  mobile: z.string().nullable(),
  country: z.string().nullable(),
  hasMfa: z.boolean(),
  lockType: z.enum(LOCK_TYPES).nullable(),
  boltCount: z.int(),
  bucket: shares.nullable().describe("What the account's resource bucket holds"),
  createdAt: z.string(),
});
const newUser = user.extend({
  password: z.string().optional().describe('Given this once, if none was sent'),
});

export type User = z.output<typeof user>;
export type NewUser = z.output<typeof newUser>;

const userListInput = sortedListInput.extend({
  email: searchText.optional(),
  customerId: id.optional(),
  userId: id.optional(),
  show: oneOf(['waiting', 'locked'])
    .optional()
    .describe('Those who wait for staff, or are locked down'),
});
const newUserInput = z.object({
  email: emailAddress,
  name: shortText,
  password: newPassword.optional().describe('A random one is made if absent'),
});

const listing = {
  method: 'GET',
  access: { for: 'staff' },
  input: userListInput,
  output: page({ type: 'users', schema: user }),
  danger: 'read',
  topics: ['users'],
} as const;

const oneUser = { input: z.object({ userId: id }), output: one({ type: 'users', schema: user }) };
const creating = {
  method: 'POST',
  output: one({ type: 'users', schema: newUser }),
  status: 201,
  danger: 'change',
  topics: ['users'],
  secrets: ['password'],
} as const;

const helping = {
  ...oneUser,
  method: 'POST',
  access: { for: 'staff' },
  danger: 'change',
  topics: ['users', 'mail', 'alerts'],
} as const;

const staffRole = oneOf(['staff', 'admin']);

export const usersApi = {
  listCustomers: operation({
    ...listing,
    id: 'users.listCustomers',
    summary: 'List customers',
    path: 'users',
  }),
  createCustomer: operation({
    ...creating,
    id: 'users.createCustomer',
    summary: 'Create a customer',
    path: 'users',
    access: { for: 'staff' },
    input: newUserInput,
  }),
  show: operation({
    ...listing,
    ...oneUser,
    id: 'users.show',
    summary: 'Show a user',
    path: 'users/{userId}',
  }),
  verify: operation({
    ...helping,
    id: 'users.verify',
    summary: "Verify a customer by hand, which ends the account's sign-up",
    path: 'users/{userId}/verify',
  }),
  skipPhone: operation({
    ...helping,
    id: 'users.skipPhone',
    summary: "Let a customer's sign-up go on without the phone step",
    path: 'users/{userId}/skip-phone',
  }),
  sendResetLink: operation({
    ...helping,
    id: 'users.sendResetLink',
    summary: 'Mail a user a link that sets a new password. For staff, only admins may',
    path: 'users/{userId}/reset-password',
  }),
  resetMfa: operation({
    ...helping,
    id: 'users.resetMfa',
    summary: "Turn a user's MFA off and end the sessions. For staff, only admins may",
    path: 'users/{userId}/reset-mfa',
  }),
  actFor: operation({
    ...helping,
    id: 'users.actFor',
    summary: 'Note in the audit log that you begin to act for a customer',
    path: 'users/{userId}/act-for',
  }),
  listStaff: operation({
    ...listing,
    id: 'users.listStaff',
    summary: 'List staff and admins',
    path: 'staff',
  }),
  createStaff: operation({
    ...creating,
    id: 'users.createStaff',
    summary: 'Create a staff member or an admin',
    path: 'staff',
    access: { for: 'admin' },
    input: newUserInput.extend({ role: staffRole.default('staff') }),
  }),
  setRole: operation({
    ...helping,
    id: 'users.setRole',
    summary: "Change another staff member's role",
    method: 'PATCH',
    path: 'staff/{userId}',
    access: { for: 'admin' },
    input: oneUser.input.extend({ role: staffRole }),
  }),
  deleteStaff: operation({
    ...helping,
    id: 'users.deleteStaff',
    summary: 'Delete another staff member, with the tokens and SSH keys',
    method: 'DELETE',
    path: 'staff/{userId}',
    access: { for: 'admin' },
    output: nothing,
    danger: 'destroy',
    topics: ['users', 'ssh'],
  }),
};
