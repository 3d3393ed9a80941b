import { usersApi, type NewUser, type User } from '../api/users.ts';
import { companyOf } from '../rules/names.ts';
import { action, type Action, type Fact, type Field, type Subject } from './action.ts';
import { asId } from './find.ts';

/** A customer is given by id or by email address. */
export function customerFilter(reference: string): { customerId: number } | { email: string } {
  const customerId = asId(reference);
  return customerId ? { customerId } : { email: reference };
}

const describeUser = (user: User): string => `${user.name} (${user.email})`;

export const customerSubject: Subject<User> = {
  noun: 'customer',
  key: 'customerId',
  idOf: (user) => user.customerId,
  nameOf: (user) => user.name,
  describe: (user) =>
    (companyOf(user) ? `${companyOf(user)} (no. ${user.customerId}), ` : '') + describeUser(user),
  find: async (client, reference) =>
    (await client.call(usersApi.listCustomers, customerFilter(reference))).rows,
  search: async (client, q) => (await client.call(usersApi.listCustomers, { q })).rows,
};

export const staffSubject: Subject<User> = {
  ...customerSubject,
  noun: 'staff member',
  key: 'staffId',
  describe: describeUser,
  parent: ({ id }) => ({ userId: id }),
  idOf: (user) => user.id,
  async find(client, reference) {
    const userId = asId(reference);
    return (await client.call(usersApi.listStaff, userId ? { userId } : { email: reference })).rows;
  },
  search: async (client, q) => (await client.call(usersApi.listStaff, { q })).rows,
};

const ROLE_FIELD: Field<'role'> = {
  name: 'role',
  label: 'Role',
  kind: 'choice',
  initial: 'staff',
  choices: [
    { value: 'staff', label: 'staff', hint: "Manages every customer's Bolts and sites." },
    { value: 'admin', label: 'admin', hint: 'The same, and creates staff and admins.' },
  ],
};

const USER_FIELDS: readonly Field<'email' | 'name' | 'password'>[] = [
  { name: 'email', label: 'Email address', kind: 'text' },
  { name: 'name', label: 'Full name', kind: 'text' },
  {
    name: 'password',
    label: 'Password',
    hint: 'A random one is made if empty',
    kind: 'secret',
    optional: true,
  },
];

function passwordFacts(_client: unknown, { password }: NewUser): Fact[] {
  return password ? [{ key: 'password', label: 'Password', value: password, once: true }] : [];
}

export const createCustomer = action({
  id: 'users.createCustomer',
  label: 'Create customer',
  operation: usersApi.createCustomer,
  only: 'staff',
  fields: USER_FIELDS,
  command: { name: 'staff customers create', arguments: ['email'] },
  example: { email: 'shop@example.com', name: 'Example Shop' },
  success: (user) => `The customer ${user.email} has been created.`,
  facts: passwordFacts,
});

function onCustomer(verb: string): Pick<Action<User>, 'subject' | 'only' | 'also' | 'command'> & {
  fields: [];
  example: Record<string, never>;
} {
  return {
    subject: customerSubject,
    only: 'staff',
    fields: [],
    also: ({ id }) => ({ userId: id }),
    command: { name: `staff customers ${verb}`, arguments: ['customerId'] },
    example: {},
  };
}

const skipCustomerPhone = action({
  ...onCustomer('skip-phone'),
  id: 'users.skipPhone',
  label: 'Skip phone verification',
  operation: usersApi.skipPhone,
  offered: ({ signupState }) => signupState === 'phone_verification_needed',
  success: ({ email }) => `${email} can go on without the phone step.`,
});

const sendResetLink = action({
  ...onCustomer('send-reset-link'),
  id: 'users.sendResetLink',
  label: 'Send reset link',
  operation: usersApi.sendResetLink,
  success: ({ email }) => `A link that sets a new password is on its way to ${email}.`,
});

export const NO_MFA = 'The user has no MFA.';

const resetCustomerMfa = action({
  ...onCustomer('reset-mfa'),
  id: 'users.resetMfa',
  label: 'Reset MFA',
  operation: usersApi.resetMfa,
  blocked: ({ hasMfa }) => (hasMfa ? undefined : NO_MFA),
  confirm: ({ email }) => ({
    question: `The password alone will then sign in as ${email}. Are you sure who is asking?`,
  }),
  success: ({ email }) => `MFA is off for ${email}, who has been told by mail.`,
});

const verifyCustomer = action({
  ...onCustomer('verify'),
  id: 'users.verify',
  label: 'Set verified',
  operation: usersApi.verify,
  blocked: ({ signupState }) =>
    signupState === 'signup_complete' ? 'The account is verified.' : undefined,
  success: ({ email }) => `${email} is verified.`,
});

export const createStaffUser = action({
  id: 'users.createStaff',
  label: 'Create staff user',
  operation: usersApi.createStaff,
  only: 'admin',
  fields: [...USER_FIELDS, ROLE_FIELD],
  command: { name: 'staff users create', arguments: ['email'] },
  example: { email: 'support@example.com', name: 'Support Desk', role: 'admin' },
  success: (user) => `${user.email} has been created as ${user.role}.`,
  facts: passwordFacts,
});

const onStaff = { subject: staffSubject, only: 'admin' } as const;

const setStaffRole = action({
  ...onStaff,
  id: 'users.setRole',
  label: 'Change role',
  operation: usersApi.setRole,
  edits: true,
  fields: [{ ...ROLE_FIELD, initial: undefined }],
  command: { name: 'staff users update', arguments: ['staffId'] },
  example: { role: 'admin' },
  success: ({ email, role }) => `The role of ${email} is ${role}.`,
});

const resetStaffMfa: typeof resetCustomerMfa = {
  ...resetCustomerMfa,
  ...onStaff,
  id: 'users.resetStaffMfa',
  command: { name: 'staff users reset-mfa', arguments: ['staffId'] },
};

const deleteStaffUser = action({
  ...onStaff,
  id: 'users.deleteStaff',
  label: 'Delete staff user',
  operation: usersApi.deleteStaff,
  fields: [],
  command: { name: 'staff users delete', arguments: ['staffId'] },
  example: {},
  confirm: ({ email }) => ({
    question: `${email} loses the panel, the tokens and all SSH access. Delete the user?`,
  }),
  success: (_nothing, { email }) => `${email} has been deleted.`,
});

export const CUSTOMER_ACTIONS = [
  verifyCustomer,
  skipCustomerPhone,
  sendResetLink,
  resetCustomerMfa,
];

export const STAFF_USER_ACTIONS = [setStaffRole, resetStaffMfa, deleteStaffUser];

export const ACT_FOR = 'Act for customer';
