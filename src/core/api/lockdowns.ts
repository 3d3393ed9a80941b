import * as z from 'zod';
import { optionalRemark } from '../rules/names.ts';
import { id, oneOf, searchText, sortedListInput, wholeNumber } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page } from './output.ts';

export const LOCK_TYPES = ['hard', 'soft'] as const;

export type LockType = (typeof LOCK_TYPES)[number];

const lockdown = z.object({
  id: z.int().describe("The customer's"),
  customerName: z.string(),
  email: z.string(),
  lockType: z.enum(LOCK_TYPES),
  comment: z.string(),
  by: z.string(),
  createdAt: z.string(),
});

export type Lockdown = z.output<typeof lockdown>;

const resource = { type: 'lockdowns', schema: lockdown };

/** A form whose picker is untouched sends empty text. Only a program leaves the member out. */
const customerId = z
  .union([z.number(), z.string()], 'The customer id field cannot be empty')
  .pipe(wholeNumber(1, 2 ** 31 - 1, 'Please select customer'));

const change = {
  access: { for: 'staff' },
  path: 'lockdowns/{customerId}',
  output: one(resource),
  danger: 'change',
  topics: ['lockdowns', 'users', 'bolts', 'sites', 'alerts'],
} as const;

export const lockdownsApi = {
  list: operation({
    id: 'lockdowns.list',
    summary: 'List the customers who are locked down',
    method: 'GET',
    path: 'lockdowns',
    access: { for: 'staff' },
    input: sortedListInput.extend({ customerId: id.optional(), email: searchText.optional() }),
    output: page(resource),
    danger: 'read',
    topics: ['lockdowns'],
  }),
  create: operation({
    ...change,
    id: 'lockdowns.create',
    summary: 'Lock a customer down',
    method: 'POST',
    path: 'lockdowns',
    input: z.object({
      customerId,
      lockType: oneOf(LOCK_TYPES).default('soft'),
      comment: optionalRemark.default(''),
    }),
    status: 201,
  }),
  update: operation({
    ...change,
    id: 'lockdowns.update',
    summary: "Switch a lockdown's type, or change its comment",
    method: 'PATCH',
    input: z.object({
      customerId,
      lockType: oneOf(LOCK_TYPES).optional(),
      comment: optionalRemark.optional(),
    }),
  }),
  lift: operation({
    ...change,
    id: 'lockdowns.lift',
    summary: 'Lift a lockdown',
    method: 'DELETE',
    input: z.object({ customerId }),
    output: nothing,
    danger: 'destroy',
  }),
};
