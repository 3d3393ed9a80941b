import type { Action } from '../../src/core/actions/action.ts';
import { importForAnyDomain } from '../../src/core/actions/certificates.ts';
import { addAddon, ADDON_ACTIONS, SITE_ADMIN_ACTIONS } from '../../src/core/actions/site-admin.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { addonsApi } from '../../src/core/api/addons.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { certificatesApi } from '../../src/core/api/certificates.ts';
import { cloudApi } from '../../src/core/api/cloud.ts';
import { sitesApi } from '../../src/core/api/sites.ts';
import { archiveView } from '../../src/core/views/bolts.ts';
import { certificateOrdersView, expiringView } from '../../src/core/views/certificates.ts';
import { dynamicRequestsView, lookupView } from '../../src/core/views/cloud.ts';
import { addonsView, allSitesView } from '../../src/core/views/site-admin.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

export const commands: Command[] = [
  listCommand({ name: 'staff sites list', operation: sitesApi.list, view: allSitesView }),
  ...SITE_ADMIN_ACTIONS.map((action: Action) =>
    action.edits ? updateCommand(action.label, [action]) : actionCommand(action),
  ),
  listCommand({
    name: 'staff addons list',
    operation: addonsApi.list,
    view: addonsView,
    of: siteSubject,
  }),
  actionCommand(addAddon, {
    existing: async (client, { addon }, { id: siteId }) =>
      (await client.call(addonsApi.list, { siteId })).rows.find((held) => held.addon === addon),
  }),
  ...ADDON_ACTIONS.map(confirmedByYes),
  listCommand({
    name: 'staff certs orders',
    summary: 'List the certificate orders of all customers',
    operation: certificatesApi.list,
    view: certificateOrdersView,
  }),
  listCommand({
    name: 'staff certs expiring',
    summary: 'List the certificates in use that are about to expire',
    operation: certificatesApi.list,
    view: expiringView,
    fixed: { show: 'expiring' },
  }),
  actionCommand(importForAnyDomain),
  listCommand({ name: 'staff archive', operation: boltsApi.archive, view: archiveView }),
  listCommand({
    name: 'staff dynamic-requests',
    operation: cloudApi.dynamicRequests,
    view: dynamicRequestsView,
    defaultLimit: 100,
  }),
  listCommand({
    name: 'staff lookup',
    operation: cloudApi.lookup,
    view: lookupView,
    defaultLimit: 100,
    examples: ['panel staff lookup myshop_db3', 'panel staff lookup example.com --json'],
  }),
];
