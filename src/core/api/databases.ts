import * as z from 'zod';
import { id, listInput } from './inputs.ts';
import { operation } from './operation.ts';
import { page } from './output.ts';

const database = z.object({
  id: z.int(),
  name: z.string(),
  boltId: z.int(),
  dbHost: z.string(),
  dbName: z.string(),
  dbUser: z.string(),
  environments: z.array(z.string()).describe('The titles of the sites that use it'),
  createdAt: z.string(),
});

export type Database = z.output<typeof database>;

export const databaseResource = { type: 'databases', schema: database };

export const databasesApi = {
  listInBolt: operation({
    id: 'databases.listInBolt',
    summary: "List a Bolt's databases",
    method: 'GET',
    path: 'bolts/{boltId}/databases',
    access: { for: 'bolt', needs: 'database.read' },
    input: listInput.extend({ boltId: id }),
    output: page(databaseResource),
    danger: 'read',
    topics: ['databases'],
  }),
  listInSite: operation({
    id: 'databases.listInSite',
    summary: 'List the databases that a site uses',
    method: 'GET',
    path: 'environments/{siteId}/databases',
    access: { for: 'site', needs: 'database.read' },
    input: listInput.extend({ siteId: id }),
    output: page(databaseResource),
    danger: 'read',
    topics: ['databases'],
  }),
};
