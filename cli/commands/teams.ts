import {
  acceptInvitation,
  cancelInvitation,
  declineInvitation,
  editMember,
  inviteMember,
  reinviteMember,
  removeMember,
} from '../../src/core/actions/members.ts';
import { boltSubject } from '../../src/core/actions/subjects.ts';
import {
  requestTransfer,
  TRANSFER_ENDINGS,
  transferAtOnce,
} from '../../src/core/actions/transfers.ts';
import { membersApi } from '../../src/core/api/members.ts';
import { transfersApi } from '../../src/core/api/transfers.ts';
import {
  invitationsView,
  membersView,
  noTransferText,
  transfersView,
} from '../../src/core/views/teams.ts';
import { NoMatchError } from '../../src/terminal/errors.ts';
import { actionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand } from '../builders/view-commands.ts';
import type { Command, CommandContext } from '../command.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printRow } from '../output/print.ts';

async function transferStatus(context: CommandContext): Promise<void> {
  const { id: boltId, name } = await resolveTarget(context, boltSubject);
  const transfer = await (await context.session()).client.call(transfersApi.status, { boltId });
  if (!transfer) throw new NoMatchError(noTransferText(name));
  await printRow(context, { view: transfersView }, transfer);
}

export const commands: Command[] = [
  listCommand({
    name: 'bolts users list',
    operation: membersApi.list,
    view: membersView,
    of: boltSubject,
  }),
  actionCommand(inviteMember),
  updateCommand(membersApi.update.summary, [editMember]),
  actionCommand(reinviteMember),
  actionCommand(cancelInvitation),
  actionCommand(removeMember, { confirmation: 'yes' }),
  listCommand({
    name: 'account invitations list',
    operation: membersApi.invitations,
    view: invitationsView,
  }),
  actionCommand(acceptInvitation),
  actionCommand(declineInvitation),
  listCommand({ name: 'bolts transfer list', operation: transfersApi.list, view: transfersView }),
  {
    name: 'bolts transfer status',
    summary: "Show a Bolt's last transfer",
    parameters: [...subjectParameters(boltSubject, true), ...OUTPUT_FLAGS],
    examples: ['panel bolts transfer status my-shop'],
    run: transferStatus,
  },
  actionCommand(requestTransfer),
  ...TRANSFER_ENDINGS.map((action) =>
    actionCommand(action, { confirmation: action.confirm && 'yes' }),
  ),
  actionCommand(transferAtOnce, { confirmation: 'yes' }),
];
