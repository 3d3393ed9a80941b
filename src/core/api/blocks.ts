import * as z from 'zod';
import { ipRange } from '../rules/addresses.ts';
import { optionalRemark } from '../rules/names.ts';
import { agentPattern } from '../rules/user-agents.ts';
import { flag, id, lifetime, sortedListInput } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page } from './output.ts';

const block = z.object({
  id: z.int(),
  reason: z.string(),
  by: z.string(),
  serverId: z.int().nullable().describe('Null for all servers'),
  serverName: z.string().nullable(),
  expiresAt: z.string().nullable(),
  createdAt: z.string(),
});

const ipBlock = block.extend({ ipAddress: z.string().describe('An address or a range') });
const agentBlock = block.extend({ userAgent: z.string() });

export type Block = z.output<typeof block>;
export type IpBlock = z.output<typeof ipBlock>;
export type AgentBlock = z.output<typeof agentBlock>;

const ipResource = { type: 'ip_blocks', schema: ipBlock };
const agentResource = { type: 'user_agent_blocks', schema: agentBlock };

const terms = z.object({
  reason: optionalRemark.default(''),
  serverId: id.optional().describe('All servers if absent'),
  expiration: lifetime,
  confirmed: flag.default(false).describe('Needed for one that turns away ordinary visitors'),
});

const staff = { access: { for: 'staff' }, topics: ['blocks'] } as const;

const listing = {
  ...staff,
  method: 'GET',
  input: sortedListInput.extend({
    blockId: id.optional(),
    name: z.string().max(255).optional().describe('Exactly what is blocked'),
  }),
  danger: 'read',
} as const;

const creating = { ...staff, method: 'POST', status: 201, danger: 'change' } as const;

const deleting = {
  ...staff,
  method: 'DELETE',
  input: z.object({ blockId: id }),
  output: nothing,
  danger: 'destroy',
} as const;

export const blocksApi = {
  listIps: operation({
    ...listing,
    id: 'blocks.listIps',
    summary: 'List the IP blocks. Searching for an address finds the ranges that hold it',
    path: 'ip-blocks',
    output: page(ipResource),
  }),
  blockIp: operation({
    ...creating,
    id: 'blocks.blockIp',
    summary: 'Turn an address or a range away from every site',
    path: 'ip-blocks',
    input: terms.extend({ ipAddress: ipRange }),
    output: one(ipResource),
  }),
  unblockIp: operation({
    ...deleting,
    id: 'blocks.unblockIp',
    summary: 'Delete an IP block',
    path: 'ip-blocks/{blockId}',
  }),
  listAgents: operation({
    ...listing,
    id: 'blocks.listAgents',
    summary: 'List the user-agent blocks',
    path: 'user-agents',
    output: page(agentResource),
  }),
  blockAgent: operation({
    ...creating,
    id: 'blocks.blockAgent',
    summary: 'Turn a user agent away from every site',
    path: 'user-agents',
    input: terms.extend({
      userAgent: agentPattern.describe('Text that it holds, in any letter case. `*` is anything'),
    }),
    output: one(agentResource),
  }),
  unblockAgent: operation({
    ...deleting,
    id: 'blocks.unblockAgent',
    summary: 'Delete a user-agent block',
    path: 'user-agents/{blockId}',
  }),
};
