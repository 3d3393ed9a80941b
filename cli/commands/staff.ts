import type { Values } from '../../src/core/actions/action.ts';
import { createCustomer, createStaffUser, verifyCustomer } from '../../src/core/actions/users.ts';
import { auditApi } from '../../src/core/api/audit.ts';
import { mailApi } from '../../src/core/api/mail.ts';
import { serversApi } from '../../src/core/api/servers.ts';
import { usersApi, type User } from '../../src/core/api/users.ts';
import type { Client } from '../../src/core/client/client.ts';
import { auditView } from '../../src/core/views/audit.ts';
import { mailView } from '../../src/core/views/mail.ts';
import { serversView } from '../../src/core/views/servers.ts';
import { customersView, staffView } from '../../src/core/views/users.ts';
import { actionCommand } from '../builders/action-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

function sameAddress(
  list: typeof usersApi.listStaff,
): (client: Client, values: Values) => Promise<User | undefined> {
  return async (client, { email }) => (await client.call(list, { email: String(email) })).rows[0];
}

export const commands: Command[] = [
  listCommand({
    name: 'staff customers list',
    operation: usersApi.listCustomers,
    view: customersView,
  }),
  actionCommand(createCustomer, { existing: sameAddress(usersApi.listCustomers) }),
  actionCommand(verifyCustomer),
  listCommand({ name: 'staff users list', operation: usersApi.listStaff, view: staffView }),
  actionCommand(createStaffUser, { existing: sameAddress(usersApi.listStaff) }),
  listCommand({ name: 'staff servers list', operation: serversApi.list, view: serversView }),
  listCommand({ name: 'staff outbox', operation: mailApi.list, view: mailView, defaultLimit: 100 }),
  listCommand({
    name: 'staff audit',
    operation: auditApi.list,
    view: auditView,
    defaultLimit: 100,
  }),
];
