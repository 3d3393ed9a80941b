import * as z from 'zod';
import { listInput } from './inputs.ts';
import { operation } from './operation.ts';
import { page } from './output.ts';

const server = z.object({
  id: z.int(),
  hostname: z.string(),
  location: z.string(),
  locationName: z.string(),
  status: z.enum(['online', 'waiting', 'offline']),
  notice: z.string().nullable(),
  ip: z.string().nullable(),
  ipv6: z.string().nullable(),
  phpVersion: z.string().nullable(),
  isLegacy: z.boolean(),
  dedicated: z.boolean(),
  boltCount: z.int(),
});

export type Server = z.output<typeof server>;

export const serversApi = {
  list: operation({
    id: 'servers.list',
    summary: 'List the hosting servers',
    method: 'GET',
    path: 'servers',
    access: { for: 'staff' },
    input: listInput,
    output: page({ type: 'servers', schema: server }),
    danger: 'read',
    topics: ['servers'],
  }),
};
