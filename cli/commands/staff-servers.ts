import { rebuildConfig } from '../../src/core/actions/rebuild.ts';
import { endForward, moveBolt } from '../../src/core/actions/relocation.ts';
import {
  createServer,
  daemonLogs,
  deleteServer,
  editServer,
  newJoinToken,
  recoverSites,
  restartDaemon,
  revokeServer,
  serverSubject,
} from '../../src/core/actions/servers.ts';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { cloudApi } from '../../src/core/api/cloud.ts';
import { cronjobsApi } from '../../src/core/api/cronjobs.ts';
import { databasesApi } from '../../src/core/api/databases.ts';
import { relocationApi } from '../../src/core/api/relocation.ts';
import { serversApi } from '../../src/core/api/servers.ts';
import { boltsView } from '../../src/core/views/bolts.ts';
import { cronjobsView } from '../../src/core/views/cronjobs.ts';
import { databasesView } from '../../src/core/views/databases.ts';
import { forwardsView } from '../../src/core/views/forwards.ts';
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
  confirmedByYes(recoverSites),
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
  {
    ...confirmedByYes(moveBolt),
    examples: ['panel staff bolts move my-shop --to web2.example.com'],
  },
  listCommand({
    name: 'staff forwards list',
    operation: relocationApi.listForwards,
    view: forwardsView,
  }),
  listCommand({
    ...onServer,
    name: 'staff servers forwards',
    summary: 'List the names that a server still forwards',
    operation: relocationApi.listForwards,
    view: forwardsView,
  }),
  confirmedByYes(endForward),
  listCommand({ name: 'dedicated-servers', operation: serversApi.dedicated, view: dedicatedView }),
  { ...actionCommand(rebuildConfig), summary: cloudApi.rebuild.summary },
];
