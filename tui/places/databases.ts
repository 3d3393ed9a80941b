import { connectDatabase, createDatabase } from '../../src/core/actions/databases.ts';
import type { Bolt } from '../../src/core/api/bolts.ts';
import { databasesApi, type Database } from '../../src/core/api/databases.ts';
import type { Site } from '../../src/core/api/sites.ts';
import { databasesView, siteDatabasesView } from '../../src/core/views/databases.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { saveHere } from './download.ts';

function exportDump(shell: Shell, { id, boltId, name }: Database): void {
  shell.say({ text: `Exporting ${name}…`, tone: 'busy' });
  const dump = shell.client.call(databasesApi.export, { boltId, databaseId: id, gzip: true });
  saveHere(shell, dump, (file) => `panel db export ${id} --output ${file}`);
}

function databaseKeys(shell: Shell, database: Database): Binding[] {
  return [{ keys: ['x'], label: 'export', run: () => exportDump(shell, database) }];
}

function databaseScreen(row: Database): Screen {
  return detailScreen({
    view: databasesView,
    row,
    load: async (client) => ({
      ...row,
      ...(await client.call(databasesApi.show, { boltId: row.boltId, databaseId: row.id })),
    }),
    keys: databaseKeys,
  });
}

const LISTING = {
  view: databasesView,
  operation: databasesApi.list,
  enter: databaseScreen,
  keys: databaseKeys,
};

export function databasesScreen(bolt?: Bolt): Screen {
  const create = (shell: Shell) => () =>
    bolt
      ? startAction(shell, createDatabase, bolt)
      : shell.say({
          text: 'A database is made in a Bolt: press d on one under :bolts, and then n.',
          tone: 'neutral',
        });
  return listScreen({ ...LISTING, within: { boltId: bolt?.id }, create });
}

export function siteDatabasesScreen(site: Site): Screen {
  return listScreen({
    ...LISTING,
    view: siteDatabasesView,
    within: { siteId: site.id },
    create: (shell) => () => startAction(shell, connectDatabase, site),
  });
}
