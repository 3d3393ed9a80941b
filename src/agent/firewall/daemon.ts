import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { converse } from '../../system/sockets.ts';
import { remedyText } from '../checks/check.ts';
import { findFirewall } from '../checks/firewall.ts';
import { filesIn, type Generated } from '../generated.ts';
import type { Machine } from '../machine.ts';
import { Daemon } from '../processes/daemon.ts';
import type { Startable } from '../processes/tracked.ts';
import { readOnly, sandboxed, writable } from '../sandbox/bubblewrap.ts';
import { firewallConfig, SOCKETS } from './config.ts';
import { readRuleSet, UNICODE_MAP } from './rule-set.ts';
import { modsecurityConfig, RULES_MOUNT } from './rules.ts';

/** It parses what strangers send, so it sees no site's files and has no network. */
function firewallCommand(machine: Machine): Startable {
  const { layout, programs, ids, settings } = machine;
  const options = [
    ...['--unshare-net', '--as-pid-1'],
    ...readOnly(layout.firewallConfig, '/etc/nginx'),
    ...readOnly(settings.firewallRules, RULES_MOUNT),
    ...readOnly(layout.inspectedSocket, '/run/edge'),
    ...writable(layout.firewallSockets, '/run/firewall'),
  ];
  const args = ['-e', 'stderr', '-c', '/etc/nginx/nginx.conf'];
  return sandboxed(machine, ids.web, options, { program: programs.nginx, args });
}

function firewallFiles({ layout, settings }: Machine): Generated[] {
  const texts = {
    'nginx.conf': firewallConfig(),
    'rules.conf': modsecurityConfig(readRuleSet(settings.firewallRules)),
    'unicode.mapping': existsSync(UNICODE_MAP) ? readFileSync(UNICODE_MAP, 'utf8') : '',
  };
  return filesIn(layout.firewallConfig, texts, { mode: 0o644 });
}

/** Undefined if it does not answer. The question itself is one. */
async function openConnections({ layout }: Machine): Promise<number | undefined> {
  const socket = join(layout.firewallSockets, SOCKETS.status);
  const answer = await converse(socket, 'GET / HTTP/1.0\r\n\r\n').catch(() => '');
  const count = /Active connections: (\d+)/.exec(answer.toString())?.[1];
  return count === undefined ? undefined : Number(count);
}

/** A second nginx, which holds the rules and runs only while `isNeeded`. */
export function firewallDaemon(machine: Machine, isNeeded: () => boolean): Daemon {
  return new Daemon(machine, {
    name: 'firewall',
    command: firewallCommand(machine),
    // Read each time, since the rules may be installed or upgraded while the agent runs.
    get files() {
      return firewallFiles(machine);
    },
    mountsFolder: true,
    onDemand: { isNeeded, isBusy: async () => ((await openConnections(machine)) ?? 0) > 1 },
    sockets: [SOCKETS.entry, SOCKETS.status].map((name) =>
      join(machine.layout.firewallSockets, name),
    ),
    prepare() {
      const found = findFirewall(machine.settings);
      if (typeof found !== 'string') throw new Error(remedyText(found));
    },
    isReady: async () => (await openConnections(machine)) !== undefined,
  });
}
