import {
  deleteBolt,
  eraseBolt,
  renameBolt,
  restoreBolt,
  scheduleDeletion,
} from '../../src/core/actions/bolts.ts';
import { boltSubject } from '../../src/core/actions/subjects.ts';
import { customerSubject } from '../../src/core/actions/users.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { archiveView, boltsView } from '../../src/core/views/bolts.ts';
import { actionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';
import { createBoltCommand } from './bolts-create.ts';

export const commands: Command[] = [
  listCommand({
    name: 'bolts list',
    operation: boltsApi.list,
    view: boltsView,
    within: [customerSubject],
  }),
  showCommand('bolts show', boltSubject, boltsView),
  createBoltCommand,
  updateCommand('Rename a Bolt', [renameBolt]),
  {
    ...actionCommand(deleteBolt, { confirmation: 'typed' }),
    summary: 'Delete a Bolt now. It goes to the archive',
  },
  actionCommand(scheduleDeletion, { confirmation: 'typed' }),
  listCommand({
    name: 'bolts archive',
    operation: boltsApi.archive,
    view: archiveView,
    within: [customerSubject],
  }),
  { ...actionCommand(restoreBolt), summary: boltsApi.restore.summary },
  { ...actionCommand(eraseBolt, { confirmation: 'typed' }), summary: boltsApi.erase.summary },
];
