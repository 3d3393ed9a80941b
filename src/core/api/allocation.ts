import * as z from 'zod';
import { id, listInput, wholeNumber } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

export const shares = z.object({
  sites: z.number(),
  storage: z.number().describe('GB'),
  requests: z.number().describe('Dynamic requests a month'),
});

const bucket = z.object({ id: z.int(), customerId: z.int(), granted: shares, free: shares });

const allocation = shares.extend({
  id: z.int().describe("Its Bolt's"),
  boltName: z.string(),
  planName: z.string(),
});

export type Shares = z.output<typeof shares>;
export type Bucket = z.output<typeof bucket>;
export type Allocation = z.output<typeof allocation>;

const bucketResource = { type: 'buckets', schema: bucket };
const allocationResource = { type: 'allocations', schema: allocation };

const count = wholeNumber(0, 1e12, 'Give a whole number of at least 0.').optional();
const given = z.object({ sites: count, storage: count.describe('GB'), requests: count });

const read = {
  method: 'GET',
  access: { for: 'account' },
  danger: 'read',
  topics: ['billing', 'bolts'],
} as const;

const change = {
  method: 'PUT',
  danger: 'change',
  topics: ['billing', 'bolts', 'sites', 'session'],
} as const;

export const allocationApi = {
  bucket: operation({
    ...read,
    id: 'allocation.bucket',
    summary: "Show an account's bucket, and what is left of it",
    path: 'accounts/{customerId}/bucket',
    input: z.object({ customerId: id }),
    output: one(bucketResource),
  }),
  list: operation({
    ...read,
    id: 'allocation.list',
    summary: 'List what each Bolt has of the bucket, beyond its plan',
    path: 'accounts/{customerId}/resource-allocation',
    input: listInput.extend({ customerId: id }),
    output: page(allocationResource),
  }),
  allocate: operation({
    ...change,
    id: 'allocation.allocate',
    summary: "Set a Bolt's share of the bucket",
    path: 'bolts/{boltId}/allocation',
    access: { for: 'bolt', needs: 'bolt.transfer' },
    input: given.extend({ boltId: id }),
    output: one(allocationResource),
  }),
  grant: operation({
    ...change,
    id: 'allocation.grant',
    summary: "Set an account's bucket. With nothing in it, it is gone",
    path: 'accounts/{customerId}/bucket',
    access: { for: 'staff' },
    topics: [...change.topics, 'users'],
    input: given.extend({ customerId: id }),
    output: one(bucketResource),
  }),
};
