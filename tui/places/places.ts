import type { Action } from '../../src/core/actions/action.ts';
import { createToken } from '../../src/core/actions/tokens.ts';
import { createCustomer, createStaffUser } from '../../src/core/actions/users.ts';
import { auditApi } from '../../src/core/api/audit.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { cdnApi } from '../../src/core/api/cdn.ts';
import { mailApi, type Mail } from '../../src/core/api/mail.ts';
import { membersApi } from '../../src/core/api/members.ts';
import { serversApi } from '../../src/core/api/servers.ts';
import { tokensApi } from '../../src/core/api/tokens.ts';
import { transfersApi } from '../../src/core/api/transfers.ts';
import { usersApi } from '../../src/core/api/users.ts';
import { admits, type Audience, type UserRole } from '../../src/core/rules/roles.ts';
import { auditView } from '../../src/core/views/audit.ts';
import { archiveView } from '../../src/core/views/bolts.ts';
import { edgeLogView } from '../../src/core/views/cdn.ts';
import { mailView } from '../../src/core/views/mail.ts';
import { serversView } from '../../src/core/views/servers.ts';
import { invitationsView, transfersView } from '../../src/core/views/teams.ts';
import { tokensView } from '../../src/core/views/tokens.ts';
import { customersView, staffView } from '../../src/core/views/users.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { LabelledValue } from '../kit/ValueList.tsx';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { accountScreen, sessionsScreen } from './account.tsx';
import { ordersScreen } from './cdn.ts';
import { databasesScreen } from './databases.ts';
import { certificatesScreen, domainsScreen } from './domains.ts';
import { boltsScreen, jobsScreen, sitesScreen } from './hosting.ts';
import { cronjobsScreen, keysScreen } from './site-tools.ts';

/** Somewhere that `:` jumps to. */
export interface Place {
  readonly name: string;
  readonly only?: Audience;
  screen(): Screen;
}

function creates(action: Action): (shell: Shell) => (() => void) | false {
  return (shell) => admits(action.only, shell.role) && (() => startAction(shell, action));
}

function mailScreen(row: Mail): Screen {
  const more = ({ body = '' }: Mail): LabelledValue[] =>
    (body.match(/\S.{0,58}(?=\s|$)|\S+/g) ?? []).map((value) => ({ label: '', value }));
  return detailScreen({ view: mailView, row, more });
}

const PLACES: readonly Place[] = [
  { name: 'bolts', screen: () => boltsScreen() },
  { name: 'sites', screen: sitesScreen },
  { name: 'domains', screen: () => domainsScreen() },
  { name: 'certificates', screen: () => certificatesScreen() },
  { name: 'cdn', screen: ordersScreen },
  { name: 'databases', screen: () => databasesScreen() },
  { name: 'cronjobs', screen: () => cronjobsScreen() },
  { name: 'ssh-keys', screen: () => keysScreen() },
  { name: 'jobs', screen: () => jobsScreen() },
  { name: 'account', screen: accountScreen },
  { name: 'sessions', screen: sessionsScreen },
  {
    name: 'invitations',
    screen: () => listScreen({ view: invitationsView, operation: membersApi.invitations }),
  },
  {
    name: 'transfers',
    screen: () => listScreen({ view: transfersView, operation: transfersApi.list }),
  },
  { name: 'archive', screen: () => listScreen({ view: archiveView, operation: boltsApi.archive }) },
  {
    name: 'tokens',
    screen: () =>
      listScreen({ view: tokensView, operation: tokensApi.list, create: creates(createToken) }),
  },
  {
    name: 'customers',
    only: 'staff',
    screen: () =>
      listScreen({
        view: customersView,
        operation: usersApi.listCustomers,
        create: creates(createCustomer),
        enter: ({ customerId, name }) => boltsScreen({ customerId }, name),
      }),
  },
  {
    name: 'staff',
    only: 'staff',
    screen: () =>
      listScreen({
        view: staffView,
        operation: usersApi.listStaff,
        create: creates(createStaffUser),
      }),
  },
  {
    name: 'servers',
    only: 'staff',
    screen: () => listScreen({ view: serversView, operation: serversApi.list }),
  },
  {
    name: 'audit',
    only: 'staff',
    screen: () => listScreen({ view: auditView, operation: auditApi.list }),
  },
  {
    name: 'edge-logs',
    only: 'staff',
    screen: () => listScreen({ view: edgeLogView, operation: cdnApi.edgeLog }),
  },
  {
    name: 'outbox',
    only: 'staff',
    screen: () => listScreen({ view: mailView, operation: mailApi.list, enter: mailScreen }),
  },
];

export function placesFor(role: UserRole): Place[] {
  return PLACES.filter((place) => admits(place.only, role));
}
