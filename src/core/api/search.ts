import * as z from 'zod';
import { oneOf, searchText } from './inputs.ts';
import { operation } from './operation.ts';
import { plain } from './output.ts';

export const SEARCH_KINDS = ['bolts', 'sites', 'domains', 'customers', 'servers', 'staff'] as const;

const found = z.object({
  id: z.int(),
  kind: z.enum(SEARCH_KINDS),
  title: z.string(),
  detail: z.string(),
  path: z.string().describe('Its page in the web panel'),
  userId: z.int().optional().describe('This and the three names are for customers alone'),
  companyName: z.string().nullable().optional(),
  firstName: z.string().optional(),
  lastName: z.string().optional(),
});
export type Found = z.output<typeof found>;

const searching = {
  method: 'GET',
  access: { for: 'caller' },
  output: plain(z.array(found)),
  danger: 'read',
  topics: ['bolts', 'sites', 'domains', 'users'],
} as const;
const input = z.object({ q: searchText.min(1, 'Type something to search for.') });

export const searchApi = {
  everywhere: operation({
    ...searching,
    id: 'search.everywhere',
    summary: 'Search Bolts, sites and domains; for staff also people and servers',
    path: 'search',
    input,
  }),
  autocomplete: operation({
    ...searching,
    id: 'search.autocomplete',
    summary: 'Search one kind',
    path: 'autocomplete/{kind}',
    input: input.extend({ kind: oneOf(SEARCH_KINDS) }),
  }),
};
