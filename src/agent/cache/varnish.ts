import { join } from 'node:path';
import type { SiteSpec } from '../../host/specs.ts';
import { writeWhole } from '../../system/files.ts';
import { SYSTEM_PATH } from '../../system/launch.ts';
import { converse } from '../../system/sockets.ts';
import { asUser, type Machine } from '../machine.ts';
import { originSocket } from '../origin/nginx.ts';
import { Daemon } from '../processes/daemon.ts';
import { varnishConfig } from './vcl.ts';

export function cacheSocket({ layout }: Machine): string {
  return join(layout.edgeSockets, 'cache.sock');
}

/** Varnish. Each object carries its site's key, so a purge can reach no other site's pages. */
export class Cache {
  readonly daemon: Daemon;
  private readonly controlSocket: string;

  constructor(machine: Machine) {
    const { layout, programs, ids, settings } = machine;
    const configPath = join(layout.edgeConfig, 'cache.vcl');
    const config = varnishConfig(originSocket(machine));
    this.controlSocket = join(layout.edgeSockets, 'purge.sock');
    const args = [
      ...['-F', '-j', 'none', '-T', 'none', '-f', configPath],
      ...['-n', join(layout.edgeSockets, 'varnish')],
      ...['-a', `http=${cacheSocket(machine)}`, '-a', `control=${this.controlSocket}`],
      ...['-s', `malloc,${settings.cacheMegabytes}m`],
      ...['-p', 'vsl_space=4m', '-p', 'thread_pool_min=20', '-p', 'http_req_hdr_len=16k'],
      ...[
        '-p',
        'http_resp_hdr_len=32k',
        '-p',
        'http_resp_size=64k',
        '-p',
        'workspace_backend=192k',
      ],
    ];
    // Varnish compiles its config with gcc, which it finds on the PATH.
    const command = { program: programs.varnishd, args, env: { PATH: SYSTEM_PATH } };
    this.daemon = new Daemon(machine, {
      name: 'varnish',
      command: asUser(programs, ids.edge, command),
      config,
      // It holds nothing worth saving, and takes seconds to stop politely.
      stopSignal: 'SIGKILL',
      prepare: () => writeWhole(configPath, config, { mode: 0o644 }),
      isReady: () =>
        this.purgeKeys('none').then(
          () => true,
          () => false,
        ),
    });
  }

  purgeSite(spec: SiteSpec): Promise<number> {
    return this.daemon.use(() => this.purgeKeys(spec.key));
  }

  private async purgeKeys(keys: string): Promise<number> {
    const request = `PURGE / HTTP/1.1\r\nHost: cache\r\nX-Keys: ${keys}\r\nConnection: close\r\n\r\n`;
    const answer = (await converse(this.controlSocket, request)).toString();
    const count = /^HTTP\/1\.1 200 purged=(\d+)/.exec(answer)?.[1];
    if (count === undefined) throw new Error(`Varnish did not purge: ${answer.split('\r')[0]}`);
    return Number(count);
  }
}
