import { usersApi, type NewUser, type User } from '../api/users.ts';
import { action, type Fact, type Field, type Subject } from './action.ts';
import { asId } from './find.ts';

export const customerSubject: Subject<User> = {
  noun: 'customer',
  key: 'customerId',
  idOf: (user) => user.customerId,
  nameOf: (user) => user.name,
  describe: (user) => `${user.name} (${user.email})`,
  async find(client, reference) {
    const customerId = asId(reference);
    const filter = customerId ? { customerId } : { email: reference };
    return (await client.call(usersApi.listCustomers, filter)).rows;
  },
  search: async (client, q) => (await client.call(usersApi.listCustomers, { q })).rows,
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

export const verifyCustomer = action({
  id: 'users.verify',
  label: 'Set verified',
  operation: usersApi.verify,
  subject: customerSubject,
  only: 'staff',
  fields: [],
  also: ({ id }) => ({ userId: id }),
  command: { name: 'staff customers verify', arguments: ['customerId'] },
  example: {},
  blocked: ({ signupState }) =>
    signupState === 'signup_complete' ? 'The account is verified.' : undefined,
  success: ({ email }) => `${email} is verified.`,
});

export const createStaffUser = action({
  id: 'users.createStaff',
  label: 'Create staff user',
  operation: usersApi.createStaff,
  only: 'admin',
  fields: [
    ...USER_FIELDS,
    {
      name: 'role',
      label: 'Role',
      kind: 'choice',
      initial: 'staff',
      choices: [
        { value: 'staff', label: 'staff', hint: "Manages every customer's Bolts and sites." },
        { value: 'admin', label: 'admin', hint: 'The same, and creates staff and admins.' },
      ],
    },
  ],
  command: { name: 'staff users create', arguments: ['email'] },
  example: { email: 'support@example.com', name: 'Support Desk', role: 'admin' },
  success: (user) => `${user.email} has been created as ${user.role}.`,
  facts: passwordFacts,
});
