import { createToken } from '../../src/core/actions/tokens.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { membersApi } from '../../src/core/api/members.ts';
import { serversApi } from '../../src/core/api/servers.ts';
import { tokensApi } from '../../src/core/api/tokens.ts';
import { transfersApi } from '../../src/core/api/transfers.ts';
import type { Client } from '../../src/core/client/client.ts';
import { admits, type Audience } from '../../src/core/rules/roles.ts';
import { archiveView } from '../../src/core/views/bolts.ts';
import { dedicatedView } from '../../src/core/views/servers.ts';
import { allSitesView } from '../../src/core/views/site-admin.ts';
import { invitationsView, transfersView } from '../../src/core/views/teams.ts';
import { tokensView } from '../../src/core/views/tokens.ts';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { accountScreen, sessionsScreen } from './account.tsx';
import { backupsScreen } from './backups.ts';
import { allocationScreen, billingScreen, invoicesScreen, notesScreen } from './billing.ts';
import { ordersScreen } from './cdn.ts';
import { databasesScreen } from './databases.ts';
import { certificatesScreen, domainsScreen } from './domains.ts';
import { boltsScreen, jobsScreen, sitesScreen } from './hosting.ts';
import { MALWARE_PLACES } from './malware.ts';
import { creates } from './moves.ts';
import { standingsScreen } from './security.ts';
import { cronjobsScreen, keysScreen } from './site-tools.ts';
import { STAFF_PLACES } from './staff.ts';
import { protectedSitesScreen } from './vulnerabilities.ts';

/** Somewhere that `:` jumps to. */
export interface Place {
  readonly name: string;
  readonly only?: Audience;
  /** It is gone with billing off. */
  readonly billing?: true;
  screen(client: Client): Screen | Promise<Screen>;
}

const PLACES: readonly Place[] = [
  { name: 'bolts', screen: () => boltsScreen() },
  { name: 'sites', only: 'customer', screen: () => sitesScreen() },
  { name: 'sites', only: 'staff', screen: () => sitesScreen(allSitesView) },
  { name: 'domains', screen: () => domainsScreen() },
  { name: 'certificates', screen: () => certificatesScreen() },
  { name: 'cdn', screen: ordersScreen },
  { name: 'databases', screen: () => databasesScreen() },
  { name: 'backups', screen: () => backupsScreen() },
  { name: 'security', screen: standingsScreen },
  ...MALWARE_PLACES,
  { name: 'vulnerabilities', screen: protectedSitesScreen },
  { name: 'cronjobs', screen: () => cronjobsScreen() },
  { name: 'ssh-keys', screen: () => keysScreen() },
  { name: 'jobs', screen: () => jobsScreen() },
  { name: 'billing', billing: true, screen: (client) => billingScreen(client) },
  { name: 'invoices', billing: true, screen: () => invoicesScreen() },
  { name: 'credit-notes', billing: true, screen: () => notesScreen() },
  { name: 'allocation', screen: (client) => allocationScreen(client) },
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
    name: 'dedicated-servers',
    screen: () => listScreen({ view: dedicatedView, operation: serversApi.dedicated }),
  },
  ...STAFF_PLACES,
];

export function placesFor({ role, billing }: Pick<Shell, 'role' | 'billing'>): Place[] {
  return PLACES.filter((place) => admits(place.only, role) && (billing || !place.billing));
}

export function goTo(shell: Shell, place: Place): void {
  const screen = place.screen(shell.client);
  if (!(screen instanceof Promise)) return shell.jump(screen);
  shell.dialog();
  shell.whenLoaded(screen, shell.jump);
}
