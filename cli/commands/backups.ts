import { backupSubject, createBackup, restoreBackup } from '../../src/core/actions/backups.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { backupsApi } from '../../src/core/api/backups.ts';
import { backupsView } from '../../src/core/views/backups.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FILE_FLAG, writeDownload } from '../output/download.ts';

export const commands: Command[] = [
  listCommand({
    name: 'backups list',
    operation: backupsApi.list,
    view: backupsView,
    within: [boltSubject, siteSubject],
  }),
  showCommand('backups show', backupSubject, backupsView),
  actionCommand(createBackup),
  {
    ...confirmedByYes(restoreBackup),
    summary: backupsApi.restore.summary,
    examples: [
      'panel backups restore 12 --yes',
      'panel backups restore 12 --path wp-content/uploads --yes',
      'panel backups restore 12 --site my-staging --yes',
    ],
  },
  {
    name: 'backups download',
    summary: 'Write a backup as a gzipped tar to a pipe, or on a terminal to a file',
    parameters: [...subjectParameters(backupSubject, true), OUTPUT_FILE_FLAG],
    examples: ['panel backups download 12 --output shop.tar.gz'],
    async run(context) {
      const { client } = await context.session();
      const { id } = await resolveTarget(context, backupSubject);
      await writeDownload(context, await client.call(backupsApi.download, { backupId: id }));
    },
  },
];
