import { siteSubject } from '../../src/core/actions/subjects.ts';
import { setVariable, unsetVariable } from '../../src/core/actions/variables.ts';
import { variablesApi } from '../../src/core/api/variables.ts';
import { variablesView } from '../../src/core/views/variables.ts';
import { actionCommand } from '../builders/action-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

export const commands: Command[] = [
  listCommand({
    name: 'env list',
    operation: variablesApi.list,
    view: variablesView,
    of: siteSubject,
  }),
  actionCommand(setVariable),
  actionCommand(unsetVariable, { confirmation: 'yes' }),
];
