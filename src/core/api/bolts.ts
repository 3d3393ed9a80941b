import * as z from 'zod';
import { boltName, shortText } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { PERIODS } from '../rules/terms.ts';
import { databaseResource } from './databases.ts';
import { flag, id, oneOf, searchText, sortedListInput } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { one, page, plain } from './output.ts';
import { siteResource, wordpressInput } from './sites.ts';

const bolt = z.object({
  id: z.int(),
  name: z.string(),
  internalName: z.string(),
  status: z.enum(['online', 'waiting', 'suspended', 'archived', 'deleting', 'offline']),
  deleteAt: z.string().nullable().describe('When a scheduled deletion moves it to the archive'),
  eraseAt: z.string().nullable().describe('When it is erased from the archive'),
  notice: z.string().nullable().describe('What is wrong and what to do about it, if anything'),
  plan: z.string(),
  planName: z.string(),
  siteLimit: z.int().describe('-1 for no limit'),
  limit_reached: z.boolean(),
  dedicated: z.boolean(),
  isLocked: z.boolean().describe('Its owner is locked down'),
  period: z.enum(PERIODS),
  termStart: z.string(),
  termEnd: z.string(),
  customerId: z.int(),
  customerName: z.string(),
  serverId: z.int(),
  serverName: z.string().optional().describe('For staff alone'),
  isMoving: z.boolean().describe('It is being moved to another server, and serves meanwhile'),
  movingTo: z.string().nullish().describe("For staff alone: that server's name"),
  location: z.string(),
  locationName: z.string(),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
  environments: z.array(siteResource.schema),
  databases: z.array(databaseResource.schema),
});

export type Bolt = z.output<typeof bolt>;

const boltResource = {
  type: 'bolts',
  schema: bolt,
  relations: { server: { type: 'servers', members: { id: 'serverId' } } },
  embeds: { environments: siteResource, databases: databaseResource },
};

const boltInput = z.object({ boltId: id });

const newBoltInput = wordpressInput.extend({
  name: boltName,
  plan: shortText.optional().describe('The first plan of the catalogue if absent'),
  period: oneOf(PERIODS).default('month'),
  location: shortText.optional().describe('The first location with a server if absent'),
  customerId: id.optional().describe("Under `admin/`; the caller's own account if absent"),
  serverId: id.optional().describe('One of `dedicated-servers`. Staff may name any server'),
  site: flag.default(true).describe('Also create the first site'),
  wordpress: flag.default(false),
  requestKey: shortText.optional().describe('A repeat with this key gives the same Bolt again'),
});

export type NewBolt = z.output<typeof newBoltInput>;

const update = operation({
  id: 'bolts.update',
  summary: 'Rename a Bolt',
  method: 'PATCH',
  path: 'bolts/{boltId}',
  access: { for: 'bolt', needs: 'bolt.update' },
  input: boltInput.extend({ name: boltName }),
  output: one(boltResource),
  danger: 'change',
  topics: ['bolts', 'sites'],
});

const list = operation({
  id: 'bolts.list',
  summary: 'List Bolts',
  method: 'GET',
  path: 'bolts',
  access: { for: 'caller' },
  input: sortedListInput.extend({
    name: searchText.optional().describe('An exact name or internal name'),
    customerId: id.optional(),
    serverId: id.optional(),
  }),
  output: page(boltResource),
  danger: 'read',
  topics: ['bolts'],
});

const deleting = {
  method: 'DELETE',
  access: { for: 'bolt', needs: 'bolt.delete' },
  input: boltInput,
  output: one(boltResource),
  danger: 'destroy',
  inArchive: true,
  topics: ['bolts', 'sites', 'jobs', 'databases', 'domains'],
} as const;

export const boltsApi = {
  list,
  show: operation({
    id: 'bolts.show',
    summary: 'Show a Bolt',
    method: 'GET',
    path: 'bolts/{boltId}',
    access: { for: 'bolt', needs: 'bolt.read' },
    input: boltInput,
    output: one(boltResource),
    danger: 'read',
    topics: ['bolts'],
  }),
  validate: operation({
    id: 'bolts.validate',
    summary: 'Check the input for a new Bolt without creating it',
    method: 'POST',
    path: 'bolts/validate',
    access: { for: 'account' },
    input: newBoltInput,
    output: plain(
      z.object({
        siteTitle: z.string(),
        address: z.string().describe("The first site's host name, with N for its id"),
      }),
    ),
    danger: 'read',
    topics: ['bolts'],
  }),
  create: operation({
    id: 'bolts.create',
    summary: 'Create a Bolt and its first site',
    method: 'POST',
    path: 'bolts',
    access: { for: 'account' },
    input: newBoltInput,
    output: one(boltResource),
    status: 201,
    danger: 'change',
    topics: ['bolts', 'sites', 'jobs', 'databases'],
  }),
  update,
  replace: { ...update, id: 'bolts.replace', method: 'PUT' as const },
  archive: {
    ...list,
    id: 'bolts.archive',
    summary: 'List the deleted Bolts that are not erased yet',
    path: 'bolts/archive',
  },
  checkTrials: operation({
    id: 'bolts.checkTrials',
    summary: 'Say whether an account has room for another free Bolt',
    method: 'POST',
    path: 'bolts/check-trials',
    access: { for: 'account' },
    input: newBoltInput.pick({ customerId: true }),
    output: plain(
      z.object({
        limit_reached: z.boolean(),
        limit: z.int().describe('-1 for none'),
        used: z.int(),
      }),
    ),
    danger: 'read',
    topics: ['bolts'],
  }),
  delete: operation({
    ...deleting,
    id: 'bolts.delete',
    summary: 'Move a Bolt to the archive, where its sites do not answer',
    path: 'bolts/{boltId}',
    input: boltInput.extend({
      cancelImmediately: flag.default(false).describe('Now, and not at the end of its term'),
    }),
  }),
  restore: operation({
    ...deleting,
    id: 'bolts.restore',
    summary: 'Restore a Bolt from the archive, or remove its scheduled deletion',
    method: 'POST',
    path: 'bolts/{boltId}/restore',
    danger: 'change',
  }),
  erase: operation({
    ...deleting,
    id: 'bolts.erase',
    summary: 'Erase an archived Bolt now, with its files and databases',
    path: 'bolts/{boltId}/archive',
    output: one(jobResource),
    status: 202,
  }),
};
