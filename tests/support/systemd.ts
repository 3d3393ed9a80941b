import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { removeGroup } from '../../src/agent/limits/groups.ts';
import { branchOff, survey } from '../../src/agent/limits/hierarchies.ts';
import { findProgram } from '../../src/agent/programs.ts';
import { SYSTEM_PATH } from '../../src/system/launch.ts';
import { listenOnSocket } from '../../src/system/sockets.ts';
import { run, start } from './commands.ts';

/**
 * Stands in for the running systemd of a platform, whose units are below `root`. It runs their very
 * command lines, each unit in a cgroup of its own. Enabling is left to the real systemctl.
 */
export class Systemd {
  running = new Map();
  /** Each start, restart and stop that it was asked for. */
  orders = [];

  constructor(platform) {
    this.platform = platform;
    this.root = join(platform.folder, 'root');
    this.units = join(this.root, 'etc/systemd/system');
  }

  async boot() {
    const [bin, socket] = ['bin', 'run/systemd/private'].map((path) => join(this.root, path));
    for (const folder of [bin, join(this.root, 'run/systemd/system')])
      mkdirSync(folder, { recursive: true });
    const script = `#!/bin/sh
case "$2" in enable | is-enabled) exec ${findProgram('systemctl', SYSTEM_PATH)} "$@" ;; esac
exec ${findProgram('curl', SYSTEM_PATH)} -sf --unix-socket ${socket} -d "$2 $3" http://systemd/
`;
    writeFileSync(join(bin, 'systemctl'), script, { mode: 0o755 });
    this.platform.env.PANEL_PROGRAM_PATH = `${bin}:${SYSTEM_PATH}`;
    const { usable } = await survey();
    this.slices = await Promise.all(
      usable.map((own) => branchOff(own, basename(this.platform.folder))),
    );
    this.server = createServer(async (request, response) => {
      const [verb, unit] = (await text(request)).split(' ');
      if (verb.endsWith('start')) await this[verb](unit);
      response.writeHead(verb === 'is-active' && !this.isActive(unit) ? 503 : 200).end();
    });
    await listenOnSocket(this.server, socket);
  }

  /** The words of each line of a unit that sets this. */
  setting(unit, name) {
    const line =
      new RegExp(`^${name}=(.*)$`, 'm').exec(readFileSync(join(this.units, unit), 'utf8'))?.[1] ??
      '';
    return (line.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replace(/^"|"$/g, ''));
  }

  isActive(unit) {
    const { child } = this.running.get(unit) ?? {};
    return child?.exitCode === null && child.signalCode === null;
  }

  start(unit) {
    this.orders.push(`start ${unit}`);
    const entrances = this.slices.map(({ folder }) => {
      mkdirSync(join(folder, unit), { recursive: true });
      return `echo 0 >${folder}/${unit}/cgroup.procs;`;
    });
    const env = Object.fromEntries(
      this.setting(unit, 'Environment').map((pair) => pair.split('=')),
    );
    const args = [
      '-ec',
      `${entrances.join(' ')} exec "$@"`,
      unit,
      ...this.setting(unit, 'ExecStart'),
    ];
    const started = start('/bin/sh', args, { env, cwd: '/' });
    this.running.set(unit, started);
    this.platform.processes.push(started);
  }

  /** Gives what its ExecStop said. */
  async stop(unit, signal = 'SIGTERM') {
    this.orders.push(`stop ${unit}`);
    const [program, ...args] = this.setting(unit, 'ExecStop');
    const said = program && (await run(program, args, { cwd: '/' }));
    const { child, done } = this.running.get(unit);
    child.kill(signal);
    await done;
    return said;
  }

  async restart(unit) {
    await this.stop(unit);
    this.start(unit);
  }

  /** With the platform. */
  async remove() {
    this.server?.close();
    await this.platform.remove();
    for (const { folder } of this.slices ?? []) await removeGroup(folder);
  }
}
