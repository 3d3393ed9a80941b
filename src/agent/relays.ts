import { join } from 'node:path';
import { accepts } from '../system/sockets.ts';
import { asUser, type Machine } from './machine.ts';
import { Daemon } from './processes/daemon.ts';

// nginx and the edge talk to the agent's sockets through these. A relay outlives the agent and holds
// each connection until one is back. Without it a sleeping site would fail at once, and HAProxy
// would spin a core on a log socket that nothing listens on.

/** How long a visitor, or a site's `mail()`, waits for an agent. */
export const AGENT_WAIT_SECONDS = 60;

/** Each is a process. Further connections wait in the socket's queue. */
const MOST_HELD = 32;

type EdgeLog = 'access' | 'firewall';

/** Where the edge writes one of its logs, and where the agent reads it. */
export function logSockets({ layout }: Machine, log: EdgeLog): { relay: string; agent: string } {
  return {
    relay: join(layout.edgeSockets, `${log}-log.sock`),
    agent: join(layout.accessLogSocket, `${log}.sock`),
  };
}

export function wakeSockets({ layout }: Machine): { relay: string; agent: string } {
  return {
    relay: join(layout.originSocket, 'wake.sock'),
    agent: join(layout.wakeSocket, 'wake.sock'),
  };
}

/** It runs as its client's user, and so can reach nothing that the client could not. */
function relayDaemon(
  machine: Machine,
  name: string,
  uid: number | undefined,
  { relay, agent }: { relay: string; agent: string },
): Daemon<string> {
  const args = [
    `UNIX-LISTEN:${relay},unlink-early,mode=600,fork,max-children=${MOST_HELD},backlog=4096`,
    `UNIX-CONNECT:${agent},forever,interval=0.1`,
  ];
  return new Daemon(machine, {
    name: `relay-${name}`,
    command: asUser(machine.programs, uid, { program: machine.programs.socat, args }),
    files: [],
    isReady: () => accepts(relay),
  });
}

export function relayDaemons(machine: Machine): Daemon<string>[] {
  const { edge, web } = machine.ids;
  return [
    relayDaemon(machine, 'wake', web, wakeSockets(machine)),
    relayDaemon(machine, 'access', edge, logSockets(machine, 'access')),
    relayDaemon(machine, 'firewall', edge, logSockets(machine, 'firewall')),
  ];
}
