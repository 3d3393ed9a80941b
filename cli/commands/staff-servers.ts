import { rebuildConfig } from '../../src/core/actions/rebuild.ts';
import {
  createServer,
  daemonLogs,
  deleteServer,
  editServer,
  newJoinToken,
  restartDaemon,
  revokeServer,
  serverSubject,
} from '../../src/core/actions/servers.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { cloudApi } from '../../src/core/api/cloud.ts';
import { cronjobsApi } from '../../src/core/api/cronjobs.ts';
import { databasesApi } from '../../src/core/api/databases.ts';
import { serversApi } from '../../src/core/api/servers.ts';
import { boltsView } from '../../src/core/views/bolts.ts';
import { cronjobsView } from '../../src/core/views/cronjobs.ts';
import { databasesView } from '../../src/core/views/databases.ts';
import { dedicatedView, serversView } from '../../src/core/views/servers.ts';
import { actionCommand, confirmedByYes } from '../builders/action-command.ts';
import { logCommand } from '../builders/log-command.ts';
import { updateCommand } from '../builders/update-command.ts';
import { listCommand, showCommand } from '../builders/view-commands.ts';
import type { Command } from '../command.ts';

const onServer = { of: serverSubject };

export const commands: Command[] = [
  listCommand({ name: 'staff servers list', operation: serversApi.list, view: serversView }),
  showCommand('staff servers show', serverSubject, serversView),
  actionCommand(createServer, {
    existing: async (client, { hostname }) =>
      (await client.call(serversApi.list, { name: String(hostname) })).rows[0],
  }),
  updateCommand(serversApi.update.summary, [editServer]),
  actionCommand(newJoinToken),
  confirmedByYes(revokeServer),
  confirmedByYes(restartDaemon),
  confirmedByYes(deleteServer),
  logCommand({
    name: 'staff servers logs',
    summary: "Print the end of a daemon's log",
    subject: serverSubject,
    sourceOf: daemonLogs,
    examples: ['panel staff servers logs web1.example.com --daemon nginx --follow'],
  }),
  listCommand({
    ...onServer,
    name: 'staff servers bolts',
    summary: "List a server's Bolts",
    operation: boltsApi.list,
    view: boltsView,
  }),
  listCommand({
    ...onServer,
    name: 'staff servers databases',
    summary: "List a server's databases",
    operation: databasesApi.list,
    view: databasesView,
  }),
  listCommand({
    ...onServer,
    name: 'staff servers crons',
    summary: "List a server's cronjobs",
    operation: cronjobsApi.list,
    view: cronjobsView,
  }),
  listCommand({ name: 'dedicated-servers', operation: serversApi.dedicated, view: dedicatedView }),
  { ...actionCommand(rebuildConfig), summary: cloudApi.rebuild.summary },
];
