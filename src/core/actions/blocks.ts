import { blocksApi, type AgentBlock, type Block, type IpBlock } from '../api/blocks.ts';
import type { ListOperation } from '../client/paging.ts';
import { coversCrowd } from '../rules/addresses.ts';
import { matchesBrowsers } from '../rules/user-agents.ts';
import { action, type Confirmation, type Field, type Subject, type Values } from './action.ts';
import { asId } from './find.ts';
import { SERVER_FIELD } from './servers.ts';
import { EXPIRY_FIELD, untilText } from './ssh.ts';

const TERMS: readonly Field<'reason' | 'serverId' | 'expiration'>[] = [
  { name: 'reason', label: 'Reason', kind: 'text', optional: true },
  { ...SERVER_FIELD, hint: 'All servers if empty' },
  EXPIRY_FIELD,
];

/** What is typed to confirm a block that turns away ordinary visitors. */
const EVERYONE = 'EVERYONE';

function warningOf(what: string, where = 'every site'): Confirmation {
  return { question: `${what} They would get a 403 from ${where}.`, typed: EVERYONE };
}

export function crowdWarning({ ipAddress }: Values, where?: string): Confirmation | undefined {
  return coversCrowd(String(ipAddress))
    ? warningOf('This range holds all visitors, or a large part of them.', where)
    : undefined;
}

export const RANGE_FIELD: Field<'ipAddress'> = {
  name: 'ipAddress',
  label: 'IP address',
  hint: 'Or a range, such as 198.51.100.0/25',
  kind: 'text',
};

function blockedText(name: string, { serverName, expiresAt }: Block): string {
  return `${name} is blocked on ${serverName ?? 'all servers'}${untilText(expiresAt)}.`;
}

function blockSubject<Row extends Block>(
  list: ListOperation<Row>,
  nameOf: (block: Row) => string,
): Subject<Row> {
  return {
    noun: 'block',
    key: 'blockId',
    idOf: ({ id }) => id,
    nameOf,
    describe: (block) => `${nameOf(block)} (${block.serverName ?? 'all servers'})`,
    async find(client, name) {
      const blockId = asId(name);
      return (await client.call(list, blockId ? { blockId } : { name })).rows;
    },
  };
}

const blocking = { only: 'staff', fixed: { confirmed: true } } as const;

export const blockIp = action({
  ...blocking,
  id: 'blocks.blockIp',
  label: 'Block address',
  operation: blocksApi.blockIp,
  fields: [RANGE_FIELD, ...TERMS],
  command: { name: 'staff ip-blocks create', arguments: ['ipAddress'] },
  example: { ipAddress: '198.51.100.0/25', reason: 'Guesses passwords' },
  warn: (values) => crowdWarning(values),
  success: (block) => blockedText(block.ipAddress, block),
});

export const blockAgent = action({
  ...blocking,
  id: 'blocks.blockAgent',
  label: 'Block user agent',
  operation: blocksApi.blockAgent,
  fields: [
    {
      name: 'userAgent',
      label: 'User agent',
      hint: 'Text that it holds, in any letter case. * stands for anything',
      kind: 'text',
    },
    ...TERMS,
  ],
  command: { name: 'staff user-agents create', arguments: ['userAgent'] },
  example: { userAgent: 'GreedyBot', reason: 'Ignores robots.txt' },
  warn: ({ userAgent }) =>
    matchesBrowsers(String(userAgent)) ? warningOf('This matches ordinary browsers.') : undefined,
  success: (block) => blockedText(block.userAgent, block),
});

const unblocking = { label: 'Delete block', only: 'staff', fields: [], example: {} } as const;

export const unblockIp = action({
  ...unblocking,
  id: 'blocks.unblockIp',
  operation: blocksApi.unblockIp,
  subject: blockSubject<IpBlock>(blocksApi.listIps, ({ ipAddress }) => ipAddress),
  command: { name: 'staff ip-blocks delete', arguments: ['blockId'] },
  success: (_nothing, { ipAddress }) => `The block of ${ipAddress} has been deleted.`,
});

export const unblockAgent = action({
  ...unblocking,
  id: 'blocks.unblockAgent',
  operation: blocksApi.unblockAgent,
  subject: blockSubject<AgentBlock>(blocksApi.listAgents, ({ userAgent }) => userAgent),
  command: { name: 'staff user-agents delete', arguments: ['blockId'] },
  success: (_nothing, { userAgent }) => `The block of ${userAgent} has been deleted.`,
});

export const BLOCK_ACTIONS = [blockIp, blockAgent, unblockIp, unblockAgent];
