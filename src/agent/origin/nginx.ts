import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SITES_ROOT } from '../../core/rules/site-paths.ts';
import { writeWhole } from '../../system/files.ts';
import type { Command } from '../../system/launch.ts';
import { accepts } from '../../system/sockets.ts';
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
  const files = { 'nginx.conf': nginxConfig(), 'placeholder.html': PAGES.placeholder };
  return new Daemon(machine, {
    name: 'nginx',
    command: nginxCommand(machine),
    config: JSON.stringify(files),
    async prepare() {
      const all = { ...files, 'mime.types': await readFile('/etc/nginx/mime.types', 'utf8') };
      for (const [name, content] of Object.entries(all)) {
        await writeWhole(join(machine.layout.originConfig, name), content, { mode: 0o644 });
      }
      await rm(originSocket(machine), { force: true });
    },
    isReady: () => accepts(originSocket(machine)),
  });
}
