import { createBackup, restoreBackup } from '../../src/core/actions/backups.ts';
import { backupsApi, type Backup } from '../../src/core/api/backups.ts';
import { copiesApi } from '../../src/core/api/copies.ts';
import type { Site } from '../../src/core/api/sites.ts';
import type { Client } from '../../src/core/client/client.ts';
import { backupsView, siteBackupsView } from '../../src/core/views/backups.ts';
import { copiesView } from '../../src/core/views/copies.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import { hintOf, type Binding } from '../keys/keyboard.ts';
import { stepValues } from '../kit/JobSteps.tsx';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen, type Reload } from '../screens/ListScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { startCopyWizard } from '../wizards/CopyWizard.tsx';
import { saveHere } from './download.ts';

function download(shell: Shell, { id }: Backup): void {
  shell.say({ text: `Fetching backup ${id}…`, tone: 'busy' });
  saveHere(
    shell,
    shell.client.call(backupsApi.download, { backupId: id }),
    (file) => `panel backups download ${id} --output ${file}`,
  );
}

function backupKeys(shell: Shell, backup: Backup): Binding[] {
  return [
    { keys: ['R'], label: 'restore', run: () => startAction(shell, restoreBackup, backup) },
    { keys: ['x'], label: 'download', run: () => download(shell, backup) },
  ];
}

const LISTING = {
  operation: backupsApi.list,
  enter: (row: Backup, _client: Client, load: Reload<Backup>): Screen =>
    detailScreen({ view: backupsView, row, load, keys: backupKeys }),
  keys: backupKeys,
};

export function backupsScreen(boltId?: number): Screen {
  return listScreen({ ...LISTING, view: backupsView, within: { boltId } });
}

export function siteBackupsScreen(site: Site): Screen {
  return listScreen({
    ...LISTING,
    view: siteBackupsView,
    within: { siteId: site.id },
    create: (shell) => () => startAction(shell, createBackup, site),
    createLabel: hintOf(createBackup.label),
  });
}

export function copiesScreen(site: Site): Screen {
  return listScreen({
    view: copiesView,
    operation: copiesApi.history,
    within: { siteId: site.id },
    create: (shell) => () => startCopyWizard(shell, site),
    createLabel: 'copy this site',
    enter: (row) =>
      detailScreen({
        view: copiesView,
        row,
        load: (client) => client.call(copiesApi.show, { siteId: site.id, jobId: row.id }),
        more: ({ steps }) => stepValues(steps),
      }),
  });
}
