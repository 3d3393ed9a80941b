import type { Identified } from '../../src/core/actions/action.ts';
import { blockAgent, blockIp } from '../../src/core/actions/blocks.ts';
import { importForAnyDomain } from '../../src/core/actions/certificates.ts';
import { createPlan } from '../../src/core/actions/plans.ts';
import { rebuildConfig } from '../../src/core/actions/rebuild.ts';
import { addStaffKey, grantSupportAccess } from '../../src/core/actions/support-access.ts';
import { auditApi } from '../../src/core/api/audit.ts';
import { blocksApi } from '../../src/core/api/blocks.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { cdnApi } from '../../src/core/api/cdn.ts';
import { certificatesApi } from '../../src/core/api/certificates.ts';
import { cloudApi, type BoltRequests, type LookupMatch } from '../../src/core/api/cloud.ts';
import { jobsApi, REBUILD_JOB } from '../../src/core/api/jobs.ts';
import { mailApi, type Mail } from '../../src/core/api/mail.ts';
import { plansApi } from '../../src/core/api/plans.ts';
import { relocationApi } from '../../src/core/api/relocation.ts';
import { sshApi } from '../../src/core/api/ssh.ts';
import type { Client } from '../../src/core/client/client.ts';
import { auditView } from '../../src/core/views/audit.ts';
import { agentBlocksView, ipBlocksView } from '../../src/core/views/blocks.ts';
import { edgeLogView } from '../../src/core/views/cdn.ts';
import { certificateOrdersView, expiringView } from '../../src/core/views/certificates.ts';
import {
  accountsView,
  dynamicRequestsView,
  lookupView,
  shieldView,
} from '../../src/core/views/cloud.ts';
import { forwardsView } from '../../src/core/views/forwards.ts';
import { rebuildsView } from '../../src/core/views/jobs.ts';
import { mailView } from '../../src/core/views/mail.ts';
import { catalogueView } from '../../src/core/views/plans.ts';
import { staffKeysView, supportAccessView } from '../../src/core/views/support-access.ts';
import type { Binding } from '../keys/keyboard.ts';
import { textLines, type LabelledValue } from '../kit/ValueList.tsx';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen, type Listing, type Reload } from '../screens/ListScreen.tsx';
import { summaryScreen } from '../screens/SummaryScreen.tsx';
import { topScreen } from '../screens/TopScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { customersScreen, lockdownsScreen, screenOfCustomer, staffScreen } from './customers.ts';
import { certificateScreen } from './domains.ts';
import { homeScreen } from './home.tsx';
import { boltSitesScreen, boltsScreen, jobScreen } from './hosting.ts';
import { creates, openWhenLoaded } from './moves.ts';
import type { Place } from './places.ts';
import { standingsScreen } from './security.ts';
import { serversScreen } from './servers.ts';
import { feedScreen } from './vulnerabilities.ts';

function mailScreen(row: Mail, _client: Client, load: Reload<Mail>): Screen {
  const more = ({
    body = 'Only admins see the text, since it can hold a sign-in link.',
  }: Mail): LabelledValue[] => textLines(body.split('\n'));
  return detailScreen({ view: mailView, row, load, more });
}

async function boltScreen({ id: boltId }: Identified, client: Client): Promise<Screen> {
  return boltSitesScreen(await client.call(boltsApi.show, { boltId }));
}

function ownerKey(shell: Shell, { customerId }: { customerId: number }): Binding[] {
  const run = (): void => openWhenLoaded(shell, screenOfCustomer(shell.client, customerId));
  return [{ keys: ['U'], label: 'customer', run }];
}

function listed<Row extends Identified>(name: string, listing: Listing<Row>): Place {
  return { name, screen: () => listScreen(listing) };
}

const certificates = {
  operation: certificatesApi.list,
  create: creates(importForAnyDomain),
  enter: certificateScreen,
};

const PLACES: readonly Place[] = [
  { name: 'alerts', screen: homeScreen },
  { name: 'top', screen: () => topScreen() },
  { name: 'customers', screen: customersScreen },
  listed('accounts', {
    view: accountsView,
    operation: cloudApi.accounts,
    enter: ({ id, name }) => boltsScreen({ customerId: id }, name),
  }),
  { name: 'lockdown', screen: () => lockdownsScreen() },
  listed<LookupMatch>('lookup', {
    view: lookupView,
    operation: cloudApi.lookup,
    enter: boltScreen,
    keys: ownerKey,
  }),
  listed<BoltRequests>('dynamic-requests', {
    view: dynamicRequestsView,
    operation: cloudApi.dynamicRequests,
    enter: boltScreen,
    keys: ownerKey,
  }),
  { name: 'servers', screen: serversScreen },
  listed('forwards', { view: forwardsView, operation: relocationApi.listForwards }),
  listed('ip-blocks', {
    view: ipBlocksView,
    operation: blocksApi.listIps,
    create: creates(blockIp),
  }),
  listed('user-agents', {
    view: agentBlocksView,
    operation: blocksApi.listAgents,
    create: creates(blockAgent),
  }),
  listed('ssh-access', {
    view: supportAccessView,
    operation: sshApi.listGrants,
    within: { type: 'staff' },
    create: creates(grantSupportAccess),
  }),
  {
    ...listed('ssh-management', {
      view: staffKeysView,
      operation: sshApi.listStaffKeys,
      create: creates(addStaffKey),
    }),
    only: 'admin',
  },
  listed('certificate-orders', { ...certificates, view: certificateOrdersView }),
  listed('expiring-ssl', { ...certificates, view: expiringView, within: { show: 'expiring' } }),
  listed('rebuild-config', {
    view: rebuildsView,
    operation: jobsApi.list,
    within: { kind: REBUILD_JOB },
    create: creates(rebuildConfig),
    enter: jobScreen,
  }),
  { name: 'shield', screen: standingsScreen },
  {
    name: 'access-overview',
    screen: () => summaryScreen(shieldView, (client) => client.call(cloudApi.shield, {})),
  },
  listed('plans', { view: catalogueView, operation: plansApi.list, create: creates(createPlan) }),
  { name: 'staff', screen: staffScreen },
  { name: 'vulnerability-feed', screen: feedScreen },
  listed('audit', { view: auditView, operation: auditApi.list }),
  listed('edge-logs', { view: edgeLogView, operation: cdnApi.edgeLog }),
  listed('outbox', { view: mailView, operation: mailApi.list, enter: mailScreen }),
];

export const STAFF_PLACES: readonly Place[] = PLACES.map((place) => ({ only: 'staff', ...place }));
