import * as z from 'zod';
import { emailAddress, newPassword, shortText } from '../rules/names.ts';
import { USER_ROLES } from '../rules/roles.ts';
import { signupState } from './auth.ts';
import { id, oneOf, searchText, sortedListInput } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

const user = z.object({
  id: z.int(),
  name: z.string(),
  email: z.string(),
  role: z.enum(USER_ROLES),
  customerId: z.int().describe("The account that the user's Bolts belong to"),
  signupState,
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
    ...listing,
    ...oneUser,
    id: 'users.verify',
    summary: "Verify a customer by hand, which ends the account's sign-up",
    method: 'POST',
    path: 'users/{userId}/verify',
    danger: 'change',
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
    input: newUserInput.extend({ role: oneOf(['staff', 'admin']).default('staff') }),
  }),
};
