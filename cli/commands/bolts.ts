import { deleteBolt, renameBolt } from '../../src/core/actions/bolts.ts';
import { boltSubject } from '../../src/core/actions/subjects.ts';
import { customerSubject } from '../../src/core/actions/users.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { boltsView } from '../../src/core/views/bolts.ts';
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
  actionCommand(deleteBolt, { confirmation: 'typed' }),
];
