import type { Values } from '../../src/core/actions/action.ts';
import { createLockdown, lockDownCustomer } from '../../src/core/actions/lockdowns.ts';
import { createCustomer, createStaffUser } from '../../src/core/actions/users.ts';
import { auditApi } from '../../src/core/api/audit.ts';
import { notFound } from '../../src/core/api/errors.ts';
import { lockdownsApi } from '../../src/core/api/lockdowns.ts';
import { usersApi, type User } from '../../src/core/api/users.ts';
import type { Client } from '../../src/core/client/client.ts';
import { auditView } from '../../src/core/views/audit.ts';
import { lockdownsView } from '../../src/core/views/lockdowns.ts';
import { customersView, staffView } from '../../src/core/views/users.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { allocationScreen, billingScreen } from './billing.ts';
import { boltsScreen } from './hosting.ts';
import { creates, opens, openWhenLoaded } from './moves.ts';

function actFor(shell: Shell, user: User): void {
  shell.client.call(usersApi.actFor, { userId: user.id }).then(
    () => shell.actFor(user),
    (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
  );
}

function customerKeys(shell: Shell, user: User): Binding[] {
  const { customerId } = user;
  return [
    opens(shell, 'b', 'Bolts', () => boltsScreen({ customerId })),
    user.lockType
      ? opens(shell, 'L', 'lockdown', () => lockdownsScreen({ customerId }))
      : { keys: ['L'], label: 'lock down', run: () => startAction(shell, lockDownCustomer, user) },
    ...(shell.billing
      ? [
          {
            keys: ['B'],
            label: 'billing',
            run: () => openWhenLoaded(shell, billingScreen(shell.client, customerId)),
          },
        ]
      : []),
    {
      keys: ['R'],
      label: 'allocation',
      run: () => openWhenLoaded(shell, allocationScreen(shell.client, customerId)),
    },
    { keys: ['X'], label: 'act for', run: () => actFor(shell, user) },
    opens(shell, 'A', 'audit', () =>
      listScreen({ view: auditView, operation: auditApi.list, within: { customerId } }),
    ),
  ];
}

function customerScreen(user: User): Screen {
  return detailScreen({
    view: customersView,
    row: user,
    load: (client) => client.call(usersApi.show, { userId: user.id }),
    keys: customerKeys,
  });
}

export async function screenOfCustomer(client: Client, customerId: number): Promise<Screen> {
  const [user] = (await client.call(usersApi.listCustomers, { customerId })).rows;
  if (!user) throw notFound('Customer');
  return customerScreen(user);
}

export function customersScreen(): Screen {
  return listScreen({
    view: customersView,
    operation: usersApi.listCustomers,
    create: creates(createCustomer),
    enter: customerScreen,
    keys: customerKeys,
  });
}

export function lockdownsScreen(within?: Values): Screen {
  return listScreen({
    view: lockdownsView,
    operation: lockdownsApi.list,
    within,
    create: creates(createLockdown),
    enter: ({ id }, client) => screenOfCustomer(client, id),
  });
}

export function staffScreen(): Screen {
  return listScreen({
    view: staffView,
    operation: usersApi.listStaff,
    create: creates(createStaffUser),
  });
}
