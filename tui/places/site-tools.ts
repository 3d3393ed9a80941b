import type { Action, Values } from '../../src/core/actions/action.ts';
import { createCronjob } from '../../src/core/actions/cronjobs.ts';
import { disableExtensions, enableExtensions } from '../../src/core/actions/php.ts';
import { addAddon } from '../../src/core/actions/site-admin.ts';
import { addSiteKey, addUserKey, grantAccess } from '../../src/core/actions/ssh.ts';
import { setVariable } from '../../src/core/actions/variables.ts';
import { addonsApi } from '../../src/core/api/addons.ts';
import { cronjobsApi, type Cronjob, type CronRun } from '../../src/core/api/cronjobs.ts';
import { phpApi, type PhpExtension } from '../../src/core/api/php.ts';
import { sitesApi, type Site } from '../../src/core/api/sites.ts';
import { sshApi } from '../../src/core/api/ssh.ts';
import { variablesApi } from '../../src/core/api/variables.ts';
import type { Client } from '../../src/core/client/client.ts';
import { cronjobColumns, cronjobsView, cronRunsView } from '../../src/core/views/cronjobs.ts';
import { addonsView } from '../../src/core/views/site-admin.ts';
import { extensionsView, phpView } from '../../src/core/views/speed.ts';
import { grantsView, keysView } from '../../src/core/views/ssh.ts';
import { variablesView } from '../../src/core/views/variables.ts';
import type { View } from '../../src/core/views/view.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { textLines, valuesOf } from '../kit/ValueList.tsx';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen, type Reload } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';

function createsIn(
  site: Site | undefined,
  action: Action<Site>,
): (shell: Shell) => (() => void) | false {
  return (shell) => site !== undefined && (() => startAction(shell, action, site));
}

/** One side of a site, with the actions that belong to it. */
export function aspectScreen(
  site: Site,
  view: View<Site>,
  keys?: (shell: Shell, site: Site) => Binding[],
  isBlank?: (site: Site) => boolean,
): Screen {
  const load = (client: Client): Promise<Site> => client.call(sitesApi.show, { siteId: site.id });
  return detailScreen({ view, row: site, load, keys, isBlank, aspect: view.title });
}

export function extensionsScreen(site: Site): Screen {
  return detailScreen<Site & { all?: PhpExtension[] }>({
    view: { ...phpView, details: [], actions: [enableExtensions, disableExtensions] },
    row: site,
    aspect: extensionsView.title,
    load: async (client) => ({
      ...site,
      all: (await client.call(phpApi.available, { siteId: site.id })).phpExtensions,
    }),
    more: ({ all = [] }) =>
      all.flatMap((extension) =>
        valuesOf(extensionsView.columns.slice(1), extension).map((state) => ({
          ...state,
          label: extension.name,
        })),
      ),
  });
}

function runScreen(row: CronRun, _client: Client, load: Reload<CronRun>): Screen {
  return detailScreen({
    view: cronRunsView,
    row,
    load,
    more: ({ output }) => textLines(output ? output.split('\n') : []),
  });
}

function cronjobKeys(shell: Shell, { id: cronjobId }: Cronjob): Binding[] {
  const runs = {
    view: cronRunsView,
    operation: cronjobsApi.history,
    within: { cronjobId },
    enter: runScreen,
  };
  return [{ keys: ['h'], label: 'history', run: () => shell.open(listScreen(runs)) }];
}

function cronjobScreen(row: Cronjob): Screen {
  return detailScreen({
    view: cronjobsView,
    row,
    load: (client) => client.call(cronjobsApi.show, { cronjobId: row.id }),
    keys: cronjobKeys,
  });
}

const { command, schedule, state, last } = cronjobColumns;

export function cronjobsScreen(site?: Site, within?: Values): Screen {
  return listScreen({
    view: site ? { ...cronjobsView, columns: [command, schedule, state, last] } : cronjobsView,
    operation: cronjobsApi.list,
    within: { ...within, siteId: site?.id },
    create: createsIn(site, createCronjob),
    enter: cronjobScreen,
    keys: cronjobKeys,
  });
}

export function variablesScreen(site: Site): Screen {
  return listScreen({
    view: variablesView,
    operation: variablesApi.list,
    within: { siteId: site.id },
    create: createsIn(site, setVariable),
  });
}

export function keysScreen(site?: Site): Screen {
  const create = (shell: Shell) => () => startAction(shell, site ? addSiteKey : addUserKey, site);
  return listScreen({
    view: { ...keysView, empty: 'No SSH keys yet. Press n to add one.' },
    operation: sshApi.listKeys,
    within: { siteId: site?.id },
    create,
  });
}

export function grantsScreen(site: Site): Screen {
  return listScreen({
    view: grantsView,
    operation: sshApi.listGrantsInSite,
    within: { siteId: site.id },
    create: createsIn(site, grantAccess),
  });
}

export function addonsScreen(site: Site): Screen {
  return listScreen({
    view: addonsView,
    operation: addonsApi.list,
    within: { siteId: site.id },
    create: createsIn(site, addAddon),
  });
}
