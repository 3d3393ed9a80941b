import { randomBytes } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { EVERYTHING, type Purge, type SiteSpec } from '../../host/specs.ts';
import { readIfExists } from '../../system/files.ts';
import { SYSTEM_PATH } from '../../system/launch.ts';
import { identify } from '../../system/process-id.ts';
import { converse } from '../../system/sockets.ts';
import { asUser, type Machine } from '../machine.ts';
import { originSocket } from '../origin/nginx.ts';
import { Daemon } from '../processes/daemon.ts';
import { bindPath } from '../processes/handover.ts';
import { purgeHeaders } from './purges.ts';
import { varnishConfig } from './vcl.ts';

const UNLOGGED = [
  ...['ReqStart', 'ReqMethod', 'ReqURL', 'ReqProtocol', 'ReqHeader', 'ReqUnset', 'ReqAcct'],
  ...['RespProtocol', 'RespStatus', 'RespReason', 'RespHeader', 'RespUnset'],
  ...['VCL_call', 'VCL_return', 'Timestamp', 'Hit', 'Filters'],
];

export function cacheSocket({ layout }: Machine): string {
  return join(layout.edgeSockets, 'cache.sock');
}

/** Each Varnish needs a folder of its own, since two run during a handover. Those of ended ones go. */
async function newWorkFolder({ layout }: Machine): Promise<string> {
  const names = (await readdir(layout.edgeSockets)).filter((name) => name.startsWith('varnish-'));
  for (const folder of names.map((name) => join(layout.edgeSockets, name))) {
    const pid = Number(await readIfExists(join(folder, '_.pid')));
    if (!identify(pid)) await rm(folder, { recursive: true, force: true });
  }
  return join(layout.edgeSockets, `varnish-${randomBytes(3).toString('hex')}`);
}

/** Varnish. Each object carries its site's key, so a purge can reach no other site's pages. */
export class Cache {
  readonly daemon: Daemon;
  private readonly controlSocket: string;

  constructor(
    machine: Machine,
    private readonly onPurge: (spec: SiteSpec, purge: Purge) => Promise<void>,
  ) {
    const { layout, programs, ids, settings } = machine;
    const configPath = join(layout.edgeConfig, 'cache.vcl');
    const config = varnishConfig(originSocket(machine));
    this.controlSocket = join(layout.edgeSockets, 'purge.sock');
    const args = [
      ...['-F', '-j', 'none', '-T', 'none', '-f', configPath],
      ...['-a', `http=${bindPath(cacheSocket(machine))}`],
      ...['-a', `control=${bindPath(this.controlSocket)}`],
      ...['-s', `malloc,${settings.cacheMegabytes}m`],
      // A config is little but calls into Varnish, so optimising it only delays each start.
      ...['-p', 'cc_command=%D -Og -g0'],
      ...['-p', 'vsl_space=4m', '-p', 'thread_pool_min=20', '-p', 'http_req_hdr_len=16k'],
      // Nothing reads Varnish's log, and writing these parts of it is a large share of a hit's work.
      ...['-p', `vsl_mask=${UNLOGGED.map((tag) => `-${tag}`).join(',')}`],
      // The edge must be the one to close an idle connection, or a request could cross the closing.
      ...['-p', 'timeout_idle=300'],
      // Room for a page with a thousand tags, in one header or one each, and for the copies that making its keys takes.
      ...[
        'http_max_hdr=1100',
        'http_resp_hdr_len=64k',
        'http_resp_size=128k',
        'workspace_backend=1m',
        'workspace_client=256k',
        // So fewer of them are kept in reserve.
        'pool_vbo=2,100,10',
        'pool_req=2,100,10',
      ].flatMap((value) => ['-p', value]),
    ];
    // Varnish compiles its config with gcc, which it finds on the PATH.
    const command = { program: programs.varnishd, args, env: { PATH: SYSTEM_PATH } };
    this.daemon = new Daemon(machine, {
      name: 'varnish',
      command: asUser(programs, ids.edge, command),
      files: [{ path: configPath, text: config, mode: 0o644 }],
      // It holds nothing worth saving, and takes seconds to stop politely.
      stopSignal: 'SIGKILL',
      sockets: [cacheSocket(machine), this.controlSocket],
      prepare: async () => ['-n', await newWorkFolder(machine)],

      isReady: () =>
        this.ask('X-Keys: none').then(
          () => true,
          () => false,
        ),
    });
  }

  purge(spec: SiteSpec, purge = EVERYTHING): Promise<number> {
    return this.daemon.use(async () => {
      let count = 0;
      for (const header of purgeHeaders(spec.id, purge))
        count += await this.ask(`X-Id: ${spec.id}\r\n${header}`);
      await this.onPurge(spec, purge);
      return count;
    });
  }

  private async ask(headers: string): Promise<number> {
    const request = `PURGE / HTTP/1.1\r\nHost: cache\r\n${headers}\r\nConnection: close\r\n\r\n`;
    const answer = (await converse(this.controlSocket, request)).toString();
    const count = /^HTTP\/1\.1 200 purged=(\d+)/.exec(answer)?.[1];
    if (count === undefined) throw new Error(`Varnish did not purge: ${answer.split('\r')[0]}`);
    return Number(count);
  }
}
