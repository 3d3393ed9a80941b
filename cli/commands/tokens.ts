import { createToken, revokeToken, tokenSubject } from '../../src/core/actions/tokens.ts';
import { tokensApi } from '../../src/core/api/tokens.ts';
import { tokensView } from '../../src/core/views/tokens.ts';
import { actionCommand } from '../builders/action-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

export const commands: Command[] = [
  listCommand({ name: 'tokens list', operation: tokensApi.list, view: tokensView }),
  actionCommand(createToken, {
    existing: async (client, { name }) => (await tokenSubject.find(client, String(name), {}))[0],
  }),
  actionCommand(revokeToken, { confirmation: 'yes' }),
];
