import {
  changeEmail,
  changePassword,
  confirmMfa,
  deleteAccount,
  detailsSubject,
  disableMfa,
  editDetails,
  editProfile,
  newRecoveryCodes,
  profileSubject,
  removePicture,
  revokeSession,
  setPicture,
  startMfa,
} from '../../src/core/actions/account.ts';
import { accountApi } from '../../src/core/api/account.ts';
import { detailsView, profileView, sessionsView } from '../../src/core/views/account.ts';
import { actionCommand } from '../builders/action-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

export const commands: Command[] = [
  { ...showCommand('account show', profileSubject, profileView), summary: accountApi.show.summary },
  updateCommand(accountApi.update.summary, [editProfile]),
  ...[
    changeEmail,
    setPicture,
    removePicture,
    startMfa,
    confirmMfa,
    newRecoveryCodes,
    disableMfa,
  ].map((action) => actionCommand(action)),
  {
    ...actionCommand(changePassword),
    summary: 'Change your password. On stdin, each has its own line',
  },
  actionCommand(deleteAccount, { confirmation: 'typed' }),
  {
    ...showCommand('account details show', detailsSubject, detailsView),
    summary: accountApi.customer.summary,
  },
  updateCommand(accountApi.updateCustomer.summary, [editDetails]),
  listCommand({
    name: 'account sessions list',
    operation: accountApi.sessions,
    view: sessionsView,
  }),
  actionCommand(revokeSession, { confirmation: 'yes' }),
];
