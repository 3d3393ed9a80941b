import { prefilled } from '../../src/core/actions/action.ts';
import { rebuildConfig } from '../../src/core/actions/rebuild.ts';
import { createServer, daemonLogs } from '../../src/core/actions/servers.ts';
import { databasesApi } from '../../src/core/api/databases.ts';
import { relocationApi } from '../../src/core/api/relocation.ts';
import { serversApi, type Server } from '../../src/core/api/servers.ts';
import type { Client } from '../../src/core/client/client.ts';
import { databasesView } from '../../src/core/views/databases.ts';
import { forwardsView } from '../../src/core/views/forwards.ts';
import { serversView } from '../../src/core/views/servers.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import { logScreen } from '../screens/LogScreen.tsx';
import { topScreen } from '../screens/TopScreen.tsx';
import type { Screen, Shell } from '../shell.ts';
import { boltsScreen } from './hosting.ts';
import { creates, opens } from './moves.ts';
import { cronjobsScreen } from './site-tools.ts';

function serverKeys(shell: Shell, server: Server): Binding[] {
  const within = { serverId: server.id };
  const rebuild = prefilled(rebuildConfig, { serverId: `${server.id}` });
  return [
    opens(shell, 'b', 'Bolts', () => boltsScreen(within)),
    opens(shell, 'l', 'logs', () => logScreen(daemonLogs(server.id))),
    opens(shell, 'd', 'databases', () =>
      listScreen({ view: databasesView, operation: databasesApi.list, within }),
    ),
    opens(shell, 'T', 'cronjobs', () => cronjobsScreen(undefined, within)),
    opens(shell, 'F', 'forwards', () =>
      listScreen({ view: forwardsView, operation: relocationApi.listForwards, within }),
    ),
    opens(shell, 'O', 'top', () => topScreen(server.id)),
    { keys: ['B'], label: 'rebuild config', run: () => startAction(shell, rebuild) },
  ];
}

function serverScreen(server: Server): Screen {
  return detailScreen({
    view: serversView,
    row: server,
    load: (client) => client.call(serversApi.show, { serverId: server.id }),
    keys: serverKeys,
  });
}

export async function screenOfServer(client: Client, serverId: number): Promise<Screen> {
  return serverScreen(await client.call(serversApi.show, { serverId }));
}

export function serversScreen(): Screen {
  return listScreen({
    view: serversView,
    operation: serversApi.list,
    create: creates(createServer),
    enter: serverScreen,
    keys: serverKeys,
  });
}
