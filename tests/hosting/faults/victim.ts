import { join } from 'node:path';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { serversApi } from '../../../src/core/api/servers.ts';
import { identify, isAlive, killAll } from '../../../src/system/process-id.ts';
import { Platform } from '../../support/platform.ts';
import { recorded } from '../../support/processes.ts';
import { PATIENCE } from './clients.ts';
import { Disk } from './disk.ts';

export function eventually(look, message) {
  return expect.poll(look, { timeout: PATIENCE, interval: 100, message });
}

/**
 * A platform on a small disk, with server and agent apart as on an installed machine. Each `kill…`
 * gives a function that settles once that process is back.
 */
export class Victim {
  platform = new Platform();
  disk = new Disk();

  static async start() {
    const victim = new Victim();
    const { platform, disk } = victim;
    onTestFinished(() => platform.remove().finally(() => disk.remove()));
    onTestFailed(() => console.error(platform.loggedErrors().slice(-20).join('\n')));
    platform.data = join(disk.folder, 'data');
    victim.agent = await platform.launch('agent');
    await platform.serve('--no-agent');
    await victim.isOnline();
    return victim;
  }

  isOnline() {
    const status = async () =>
      (await this.platform.admin.client.call(serversApi.list, {})).rows[0].status;
    return eventually(status, 'the server and its agent').toBe('online');
  }

  /** `panel serve` starts it again. */
  async killServer() {
    await killAll([identify(Number(this.platform.apiPid()))]);
    return () => this.isOnline();
  }

  /** We start it again, as systemd would. */
  async killAgent() {
    await this.agent.end('SIGKILL');
    return async () => {
      this.agent = await this.platform.launch('agent');
      await this.isOnline();
    };
  }

  /** Those on this platform's record whose names start so, and that have finished starting. */
  daemons(name) {
    return Object.entries(recorded(this.platform.data))
      .filter(([each, { fingerprint }]) => each.startsWith(name) && fingerprint !== '')
      .filter(([, { family }]) => name !== 'php-' || family.length > 1)
      .map(([, { main }]) => main);
  }

  /** The agent starts it again: a PHP master once `wake` has visited, and the others by itself. */
  async killDaemon(name, wake) {
    let found;
    const runs = async () => {
      await wake?.();
      return (found = this.daemons(name)).length > 0;
    };
    const isBack = () => eventually(runs, `${name} runs`).toBe(true);
    await isBack();
    await killAll(found);
    expect(found.filter(isAlive)).toEqual([]);
    return isBack;
  }
}
