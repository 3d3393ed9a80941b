import type { Values } from '../../src/core/actions/action.ts';
import {
  liftLockdown,
  lockDownCustomer,
  switchLockdown,
} from '../../src/core/actions/lockdowns.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { SUPPORT_ACTIONS } from '../../src/core/actions/support-access.ts';
import {
  createCustomer,
  createStaffUser,
  CUSTOMER_ACTIONS,
  customerSubject,
  STAFF_USER_ACTIONS,
} from '../../src/core/actions/users.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { cloudApi } from '../../src/core/api/cloud.ts';
import { lockdownsApi } from '../../src/core/api/lockdowns.ts';
import { sshApi } from '../../src/core/api/ssh.ts';
import { usersApi, type User } from '../../src/core/api/users.ts';
import type { Client } from '../../src/core/client/client.ts';
import { boltsView } from '../../src/core/views/bolts.ts';
import { accountsView } from '../../src/core/views/cloud.ts';
import { lockdownsView } from '../../src/core/views/lockdowns.ts';
import { staffKeysView, supportAccessView } from '../../src/core/views/support-access.ts';
import { customersView, staffView } from '../../src/core/views/users.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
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
  showCommand('staff customers show', customerSubject, customersView),
  listCommand({
    name: 'staff customers bolts',
    summary: "List a customer's Bolts",
    operation: boltsApi.list,
    view: boltsView,
    of: customerSubject,
  }),
  actionCommand(createCustomer, { existing: sameAddress(usersApi.listCustomers) }),
  ...CUSTOMER_ACTIONS.map(confirmedByYes),
  listCommand({ name: 'staff accounts', operation: cloudApi.accounts, view: accountsView }),
  listCommand({ name: 'staff users list', operation: usersApi.listStaff, view: staffView }),
  actionCommand(createStaffUser, { existing: sameAddress(usersApi.listStaff) }),
  ...STAFF_USER_ACTIONS.map(confirmedByYes),
  listCommand({ name: 'staff lockdown list', operation: lockdownsApi.list, view: lockdownsView }),
  actionCommand(lockDownCustomer, {
    existing: async (client, _values, { customerId }) =>
      (await client.call(lockdownsApi.list, { customerId })).rows[0],
  }),
  updateCommand(lockdownsApi.update.summary, [switchLockdown]),
  actionCommand(liftLockdown),
  listCommand({
    name: 'staff ssh-access list',
    summary: "List the sites that staff's keys open",
    operation: sshApi.listGrants,
    view: supportAccessView,
    fixed: { type: 'staff' },
    within: [siteSubject],
  }),
  listCommand({
    name: 'staff ssh-management list',
    operation: sshApi.listStaffKeys,
    view: staffKeysView,
  }),
  ...SUPPORT_ACTIONS.map(confirmedByYes),
];
