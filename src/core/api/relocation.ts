import * as z from 'zod';
import { flag, id, searchText, sortedListInput } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { nothing, one, page } from './output.ts';

const forward = z.object({
  id: z.int(),
  name: z.string(),
  boltId: z.int(),
  boltName: z.string(),
  serverId: z.int().describe('The server that the Bolt has left'),
  serverName: z.string(),
  targetName: z.string().describe('The server that it is on now'),
  targetAddress: z.string().nullable(),
  endsAt: z.string().nullable().describe('Null until DNS points to the new server'),
  createdAt: z.string(),
});

export type Forward = z.output<typeof forward>;

/** How the line of a move's log starts that tells how long visitors waited. */
export const PAUSED_FOR = 'Writes were paused for ';

export const relocationApi = {
  move: operation({
    id: 'relocation.move',
    summary: 'Move a Bolt to another server',
    method: 'POST',
    path: 'bolts/{boltId}/move',
    access: { for: 'staff' },
    input: z.object({
      boltId: id,
      serverId: id,
      acceptDifferences: flag
        .default(false)
        .describe('Move although the legacy flag or the malware scanner differs'),
    }),
    output: one(jobResource),
    status: 202,
    danger: 'change',
    topics: ['jobs', 'bolts', 'sites', 'servers', 'domains'],
  }),
  listForwards: operation({
    id: 'relocation.listForwards',
    summary: 'List the names that a server still forwards after a move',
    method: 'GET',
    path: 'forwards',
    access: { for: 'staff' },
    input: sortedListInput.extend({
      serverId: id.optional(),
      boltId: id.optional(),
      forwardId: id.optional(),
      name: searchText.optional().describe('An exact name'),
    }),
    output: page({ type: 'forwards', schema: forward }),
    danger: 'read',
    topics: ['servers', 'domains'],
  }),
  endForward: operation({
    id: 'relocation.endForward',
    summary: 'Stop forwarding a name now',
    method: 'DELETE',
    path: 'forwards/{forwardId}',
    access: { for: 'staff' },
    input: z.object({ forwardId: id }),
    output: nothing,
    danger: 'destroy',
    topics: ['servers', 'sites'],
  }),
};
