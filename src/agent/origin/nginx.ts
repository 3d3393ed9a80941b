import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SITES_ROOT } from '../../core/rules/site-paths.ts';
import type { Command } from '../../system/launch.ts';
import { accepts } from '../../system/sockets.ts';
import { filesIn } from '../generated.ts';
import { asUser, type Machine } from '../machine.ts';
import { PAGES } from '../pages.ts';
import { Daemon } from '../processes/daemon.ts';
import type { Startable } from '../processes/tracked.ts';
import { readOnly, sandboxed, writable } from '../sandbox/bubblewrap.ts';
import { nginxConfig } from './config.ts';

export function originSocket({ layout }: Machine): string {
  return join(layout.originSocket, 'origin.sock');
}

/**
 * nginx sees the sites and nothing else of ours. Root starts its sandbox and drops to its uid
 * inside, because in a user namespace all owners look alike and the symlink check would pass.
 */
function nginxCommand(machine: Machine): Startable {
  const { layout, programs, ids } = machine;
  const nginx: Command = {
    program: programs.nginx,
    args: ['-e', 'stderr', '-c', '/etc/nginx/nginx.conf'],
  };
  const toDrop = ['CAP_SETUID', 'CAP_SETGID', 'CAP_SETPCAP'].flatMap((cap) => ['--cap-add', cap]);
  const options = [
    ...['--unshare-net', '--as-pid-1'],
    ...(ids.web === undefined ? [] : ['--cap-drop', 'ALL', ...toDrop]),
    ...readOnly(layout.sites, SITES_ROOT),
    ...readOnly(layout.originConfig, '/etc/nginx'),
    ...readOnly(layout.phpSockets, '/run/php'),
    ...readOnly(layout.wakeSocket, '/run/wake'),
    ...writable(layout.originSocket, '/run/origin'),
  ];
  const dropped = asUser(programs, ids.web, nginx, ['--inh-caps=-all', '--bounding-set=-all']);
  return sandboxed(machine, undefined, options, dropped);
}

export function nginxDaemon(machine: Machine): Daemon {
  const texts = {
    'nginx.conf': nginxConfig(),
    'placeholder.html': PAGES.placeholder,
    'mime.types': readFileSync('/etc/nginx/mime.types', 'utf8'),
  };
  return new Daemon(machine, {
    name: 'nginx',
    command: nginxCommand(machine),
    files: filesIn(machine.layout.originConfig, texts, { mode: 0o644 }),
    mountsFolder: true,
    sockets: [originSocket(machine)],
    isReady: () => accepts(originSocket(machine)),
  });
}
