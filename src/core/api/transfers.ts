import * as z from 'zod';
import { emailAddress, line } from '../rules/names.ts';
import { id, listInput } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page, plain } from './output.ts';

export const TRANSFER_HOURS = 24;

const transfer = z.object({
  id: z.int(),
  status: z.enum(['pending', 'accepted', 'declined', 'cancelled', 'expired']),
  boltId: z.int(),
  boltName: z.string(),
  planName: z.string(),
  siteCount: z.int(),
  cost: z.string().nullable().describe('For the recipient alone: what accepting would cost'),
  fromEmail: z.string(),
  toEmail: z.string(),
  token: z.string().optional().describe('For the recipient alone'),
  createdAt: z.string(),
  expiresAt: z.string(),
});
export type Transfer = z.output<typeof transfer>;

const resource = { type: 'transfers', schema: transfer };
const TRANSFER = 'bolts/{boltId}/transfer';
const change = {
  method: 'POST',
  output: one(resource),
  danger: 'change',
  topics: ['members', 'bolts', 'sites'],
} as const;
const byOwner = {
  ...change,
  access: { for: 'bolt', needs: 'bolt.transfer' },
  input: z.object({ boltId: id, email: emailAddress }),
} as const;
const byRecipient = {
  ...change,
  access: { for: 'account', inPerson: true },
  input: z.object({ boltId: id, token: line('The link has no token.').max(200) }),
  secrets: ['token'],
} as const;
const read = { method: 'GET', danger: 'read', topics: ['members'] } as const;

export const transfersApi = {
  list: operation({
    ...read,
    id: 'transfers.list',
    summary: 'List the transfers from you and to you, newest first',
    path: 'transfers',
    access: { for: 'account' },
    input: listInput,
    output: page(resource),
  }),
  status: operation({
    ...read,
    id: 'transfers.status',
    summary: "Show a Bolt's last transfer, or null",
    path: TRANSFER,
    access: { for: 'bolt', needs: 'bolt.read' },
    input: z.object({ boltId: id }),
    output: plain(transfer.nullable()),
  }),
  request: operation({
    ...byOwner,
    id: 'transfers.request',
    summary: `Offer a Bolt to another user, who has ${TRANSFER_HOURS} hours to accept`,
    path: `${TRANSFER}/request`,
    status: 201,
  }),
  cancel: operation({
    ...byOwner,
    id: 'transfers.cancel',
    summary: 'Cancel a transfer that has not been accepted',
    method: 'DELETE',
    path: `${TRANSFER}/{transferId}`,
    input: z.object({ boltId: id, transferId: id }),
  }),
  validate: operation({
    ...byRecipient,
    id: 'transfers.validate',
    summary: 'Show the transfer that a token offers you, if it can still be accepted',
    path: `${TRANSFER}/validate`,
    danger: 'read',
    topics: [],
  }),
  accept: operation({
    ...byRecipient,
    id: 'transfers.accept',
    summary: 'Accept a Bolt',
    path: `${TRANSFER}/accept`,
  }),
  decline: operation({
    ...byRecipient,
    id: 'transfers.decline',
    summary: 'Decline a Bolt',
    path: `${TRANSFER}/decline`,
  }),
  instant: operation({
    ...byOwner,
    id: 'transfers.instant',
    summary: 'Give a Bolt to another user at once',
    path: TRANSFER,
    access: { for: 'admin' },
  }),
};
