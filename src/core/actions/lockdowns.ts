import { lockdownsApi, type Lockdown } from '../api/lockdowns.ts';
import { action, type Choice, type Field, type Subject } from './action.ts';
import { customerFilter, customerSubject } from './users.ts';

const LOCK_CHOICES: readonly Choice[] = [
  {
    value: 'soft',
    label: 'soft',
    hint: 'The sites serve on. SSH, SFTP, the panel and tokens stop.',
  },
  { value: 'hard', label: 'hard', hint: 'The same, and every site is suspended.' },
];

const FIELDS: readonly Field<'lockType' | 'comment'>[] = [
  {
    name: 'lockType',
    flag: 'type',
    label: 'Lock type',
    kind: 'choice',
    choices: LOCK_CHOICES,
    initial: 'soft',
  },
  { name: 'comment', label: 'Comment', hint: 'Only staff see it', kind: 'text', initial: '' },
];

const lockdownSubject: Subject<Lockdown> = {
  noun: 'locked-down customer',
  key: 'customerId',
  idOf: ({ id }) => id,
  nameOf: ({ customerName }) => customerName,
  describe: ({ customerName, email }) => `${customerName} (${email})`,
  find: async (client, reference) =>
    (await client.call(lockdownsApi.list, customerFilter(reference))).rows,
};

const locking = {
  operation: lockdownsApi.create,
  only: 'staff',
  command: { name: 'staff lockdown create', arguments: ['customerId'] },
  success: ({ email, lockType }: Lockdown) => `${email} is under a ${lockType} lockdown.`,
} as const;

const example = { lockType: 'hard', comment: 'Sends spam' } as const;

export const lockDownCustomer = action({
  ...locking,
  id: 'lockdowns.lockCustomer',
  label: 'Lock down',
  subject: customerSubject,
  fields: FIELDS,
  example,
  offered: ({ lockType }) => lockType === null,
});

export const createLockdown = action({
  ...locking,
  id: 'lockdowns.create',
  label: 'Create lockdown',
  fields: [
    { name: 'customerId', label: 'Customer', kind: 'pick', subject: customerSubject },
    ...FIELDS,
  ],
  example: { ...example, customerId: 'shop@example.com' },
});

const onLockdown = { subject: lockdownSubject, only: 'staff' } as const;

export const switchLockdown = action({
  ...onLockdown,
  id: 'lockdowns.switch',
  label: 'Switch lockdown',
  operation: lockdownsApi.update,
  edits: true,
  fields: FIELDS,
  command: { name: 'staff lockdown update', arguments: ['customerId'] },
  example: { lockType: 'soft' },
  success: locking.success,
});

export const liftLockdown = action({
  ...onLockdown,
  id: 'lockdowns.lift',
  label: 'Lift lockdown',
  operation: lockdownsApi.lift,
  fields: [],
  command: { name: 'staff lockdown lift', arguments: ['customerId'] },
  example: {},
  success: (_nothing, { email }) => `The lockdown of ${email} has been lifted.`,
});

export const LOCKDOWN_ACTIONS = [createLockdown, lockDownCustomer, switchLockdown, liftLockdown];
