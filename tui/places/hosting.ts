import { prefilled, type Action, type Values } from '../../src/core/actions/action.ts';
import { inviteMember } from '../../src/core/actions/members.ts';
import { rebuildConfig } from '../../src/core/actions/rebuild.ts';
import { createSite } from '../../src/core/actions/sites.ts';
import { grantSupportAccess } from '../../src/core/actions/support-access.ts';
import { boltsApi, type Bolt } from '../../src/core/api/bolts.ts';
import { jobsApi, type Job, type JobWithLog } from '../../src/core/api/jobs.ts';
import { membersApi } from '../../src/core/api/members.ts';
import { serversApi } from '../../src/core/api/servers.ts';
import { sitesApi, type Site } from '../../src/core/api/sites.ts';
import { transfersApi, type Transfer } from '../../src/core/api/transfers.ts';
import type { Client } from '../../src/core/client/client.ts';
import { siteLogs } from '../../src/core/client/logs.ts';
import { formatDateTime } from '../../src/core/rules/dates.ts';
import { boltsView } from '../../src/core/views/bolts.ts';
import { jobsView } from '../../src/core/views/jobs.ts';
import { dedicatedView } from '../../src/core/views/servers.ts';
import { siteAdminView } from '../../src/core/views/site-admin.ts';
import { boltSitesView, sitesView } from '../../src/core/views/sites.ts';
import { cacheView, phpView } from '../../src/core/views/speed.ts';
import { membersView, noTransferText, transfersView } from '../../src/core/views/teams.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { stepValues } from '../kit/JobSteps.tsx';
import { textLines } from '../kit/ValueList.tsx';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import { logScreen } from '../screens/LogScreen.tsx';
import { statisticsScreen } from '../screens/StatisticsScreen.tsx';
import { summaryScreen } from '../screens/SummaryScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { startBoltWizard } from '../wizards/BoltWizard.tsx';
import { backupsScreen, copiesScreen, siteBackupsScreen } from './backups.ts';
import { planScreen } from './billing.ts';
import { databasesScreen, siteDatabasesScreen } from './databases.ts';
import { certificatesScreen, domainsScreen } from './domains.ts';
import { gitScreen } from './git.ts';
import { goingLiveScreen } from './going-live.ts';
import { opens, openWhenLoaded } from './moves.ts';
import { exportKey } from './moving.ts';
import { securityScreen } from './security.ts';
import { siteMailScreen } from './site-mail.ts';
import {
  addonsScreen,
  aspectScreen,
  cronjobsScreen,
  extensionsScreen,
  grantsScreen,
  keysScreen,
  variablesScreen,
} from './site-tools.ts';

export function jobScreen(job: Job): Screen {
  return detailScreen<Job & Partial<JobWithLog>>({
    view: jobsView,
    row: job,
    load: (client) => client.call(jobsApi.show, { jobId: job.id }),
    more: ({ steps, log = [] }) => [
      ...stepValues(steps),
      ...textLines(log.map(({ at, line }) => `${formatDateTime(at)}  ${line}`)),
    ],
  });
}

export function jobsScreen(within?: Values): Screen {
  return listScreen({ view: jobsView, operation: jobsApi.list, within, enter: jobScreen });
}

function staffKeys(shell: Shell, site: Site): Binding[] {
  const withSite = (action: Action) => () =>
    startAction(shell, prefilled(action, { siteId: `${site.id}` }));
  return [
    opens(shell, 'M', 'admin settings', () => aspectScreen(site, siteAdminView)),
    opens(shell, 'N', 'add-ons', () => addonsScreen(site)),
    { keys: ['Y'], label: 'support access', run: withSite(grantSupportAccess) },
    { keys: ['B'], label: 'rebuild config', run: withSite(rebuildConfig) },
  ];
}

/** The most used come first, since the footer has no room for all. */
function siteKeys(shell: Shell, site: Site): Binding[] {
  const { id: siteId } = site;

  return [
    opens(shell, 'D', 'domains', () => domainsScreen(siteId)),
    opens(shell, 'b', 'backups', () => siteBackupsScreen(site)),
    opens(shell, 'd', 'databases', () => siteDatabasesScreen(site)),
    opens(shell, 'l', 'logs', () => logScreen(siteLogs(siteId))),
    opens(shell, 'U', 'security', () => securityScreen(site)),
    opens(shell, 'C', 'certificates', () => certificatesScreen(siteId)),
    opens(shell, 'R', 'git', () => gitScreen(site)),
    opens(shell, 'H', 'caching', () => aspectScreen(site, cacheView)),
    opens(shell, 'P', 'PHP', () =>
      aspectScreen(site, phpView, (shell) => [
        opens(shell, 'x', 'extensions', () => extensionsScreen(site)),
      ]),
    ),
    opens(shell, 'S', 'statistics', () => statisticsScreen({ siteId })),
    opens(shell, 'm', 'mail', () => siteMailScreen(site)),
    opens(shell, 'L', 'going live', () => goingLiveScreen(site)),
    opens(shell, 'T', 'cronjobs', () => cronjobsScreen(site)),
    opens(shell, 'K', 'SSH keys', () => keysScreen(site)),
    opens(shell, 'A', 'granted access', () => grantsScreen(site)),
    opens(shell, 'v', 'variables', () => variablesScreen(site)),
    opens(shell, 'O', 'site copy', () => copiesScreen(site)),
    opens(shell, 'J', 'jobs', () => jobsScreen({ siteId })),
    exportKey(shell, site),
    ...(site.dedicated
      ? [
          opens(shell, 'V', 'server', () =>
            summaryScreen(dedicatedView, (client) => client.call(serversApi.ofSite, { siteId })),
          ),
        ]
      : []),
    ...(shell.client.asStaff ? staffKeys(shell, site) : []),
  ];
}

export function siteScreen(site: Site): Screen {
  return detailScreen({
    view: sitesView,
    row: site,
    load: (client) => client.call(sitesApi.show, { siteId: site.id }),
    more: ({ isLegacy }) =>
      isLegacy
        ? [{ label: 'Legacy', value: 'yes. Contact support to have the site migrated.' }]
        : [],
    keys: siteKeys,
  });
}

export function sitesScreen(view = sitesView): Screen {
  return listScreen({
    view,
    operation: sitesApi.list,
    create: (shell) => () =>
      shell.say({
        text: 'A site is made in a Bolt: open one under :bolts, and press n.',
        tone: 'neutral',
      }),
    enter: siteScreen,
    keys: siteKeys,
  });
}

/** The Bolt is read again first: whether it has room for a site may have changed. */
function newSiteIn(shell: Shell, boltId: number): void {
  shell.client.call(boltsApi.show, { boltId }).then(
    (bolt) => startAction(shell, createSite, bolt),
    (error: unknown) => shell.say({ text: shell.explain(error), tone: 'bad' }),
  );
}

export function boltSitesScreen({ id: boltId, name }: Bolt): Screen {
  const create = (shell: Shell) => () => newSiteIn(shell, boltId);
  const listing = { view: boltSitesView, operation: sitesApi.listInBolt, within: { boltId } };
  return listScreen({ ...listing, create, enter: siteScreen, keys: siteKeys }, name);
}

/** The Bolt's users are no party to a transfer: it is not under their `:transfers`, nor theirs to end. */
async function transferScreen(client: Client, bolt: Bolt): Promise<Screen> {
  const load = async (reader: Client): Promise<Transfer> => {
    const transfer = await reader.call(transfersApi.status, { boltId: bolt.id });
    if (!transfer) throw new Error(noTransferText(bolt.name));
    return transfer;
  };
  const actions = bolt.permissions.includes('bolt.transfer') ? transfersView.actions : [];
  const view = { ...transfersView, actions };
  return detailScreen({ view, row: await load(client), load, aspect: 'Transfer' });
}

function boltKeys(shell: Shell, bolt: Bolt): Binding[] {
  const within = { boltId: bolt.id };
  const info = (): Screen =>
    detailScreen({
      view: boltsView,
      row: bolt,
      load: (client) => client.call(boltsApi.show, within),
    });
  return [
    opens(shell, 'i', 'info', info),
    opens(shell, 'U', 'users', () =>
      listScreen({
        view: membersView,
        operation: membersApi.list,
        within,
        create: (inList) => () => startAction(inList, inviteMember, bolt),
      }),
    ),
    {
      keys: ['P'],
      label: 'plan',
      run: () => openWhenLoaded(shell, planScreen(shell.client, bolt.id)),
    },
    {
      keys: ['T'],
      label: 'transfer',
      run: () => openWhenLoaded(shell, transferScreen(shell.client, bolt)),
    },
    opens(shell, 'S', 'statistics', () => statisticsScreen(within)),
    opens(shell, 'd', 'databases', () => databasesScreen(bolt)),
    opens(shell, 'b', 'backups', () => backupsScreen(bolt.id)),
    opens(shell, 'J', 'jobs', () => jobsScreen(within)),
  ];
}

export function boltsScreen(within?: Values, crumb?: string): Screen {
  const create = (shell: Shell) => () => startBoltWizard(shell);
  return listScreen(
    {
      view: boltsView,
      operation: boltsApi.list,
      within,
      create,
      enter: boltSitesScreen,
      keys: boltKeys,
    },
    crumb,
  );
}
