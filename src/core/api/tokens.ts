import * as z from 'zod';
import { shortText } from '../rules/names.ts';
import { flag, id, listInput, wholeNumber } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page } from './output.ts';

export const DEFAULT_TOKEN_DAYS = 90;

const token = z.object({
  id: z.int(),
  name: z.string(),
  readOnly: z.boolean(),
  boltId: z.int().nullable(),
  siteId: z.int().nullable(),
  limitedTo: z.string().nullable().describe('The name of that Bolt or site'),
  createdAt: z.string(),
  expiresAt: z.string(),
  lastUsedAt: z.string().nullable(),
});
const newToken = token.extend({ token: z.string().describe('The secret, given this once') });

export type Token = z.output<typeof token>;

export const tokensApi = {
  list: operation({
    id: 'tokens.list',
    summary: 'List your API tokens',
    method: 'GET',
    path: 'tokens',
    access: { for: 'account', inPerson: true },
    input: listInput,
    output: page({ type: 'tokens', schema: token }),
    danger: 'read',
    topics: ['tokens'],
  }),
  create: operation({
    id: 'tokens.create',
    summary: 'Create an API token',
    method: 'POST',
    path: 'tokens',
    access: { for: 'account', inPerson: true },
    input: z.object({
      name: shortText,
      days: wholeNumber(1, 3650).default(DEFAULT_TOKEN_DAYS),
      readOnly: flag.default(false),
      boltId: id.optional(),
      siteId: id.optional(),
    }),
    output: one({ type: 'tokens', schema: newToken }),
    status: 201,
    danger: 'change',
    topics: ['tokens'],
  }),
  revoke: operation({
    id: 'tokens.revoke',
    summary: 'Revoke an API token',
    method: 'DELETE',
    path: 'tokens/{tokenId}',
    access: { for: 'account', inPerson: true },
    input: z.object({ tokenId: id }),
    output: nothing,
    danger: 'destroy',
    topics: ['tokens'],
  }),
};
