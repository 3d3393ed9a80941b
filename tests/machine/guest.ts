// A virtual machine that can reach nothing. It is emulated in software, so it needs no help from the processor.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { waitUntil } from '../../src/system/waiting.ts';
import { run, start } from '../support/commands.ts';
import { freePort } from '../support/ports.ts';
import { makeKey } from '../support/ssh.ts';
import { makeDisks, TREE } from './image.ts';

const LONGEST_BOOT = 10 * 60_000;
export const API_PORT = 4400;

export class Guest {
  /** For each of its ports, the one on our loopback that leads there. */
  ports = {};

  async switchOn(folder, fileSystem) {
    this.key = makeKey(folder);
    this.socket = join(folder, 'ssh.sock');
    const disks = await makeDisks(folder, { ...this.key, fileSystem });
    for (const port of [22, 80, 443, 2222]) this.ports[port] = await freePort();
    const forwards = Object.entries(this.ports).map(
      ([its, ours]) => `hostfwd=tcp:127.0.0.1:${ours}-:${its}`,
    );
    this.ports[API_PORT] = await freePort();
    this.qemu = start('qemu-system-x86_64', [
      // One core, since two emulated ones spend most of their time waiting for each other.
      ...['-accel', 'tcg,tb-size=2048', '-cpu', 'Nehalem', '-smp', '1', '-m', '3G'],
      ...['-nodefaults', '-display', 'none', '-serial', 'stdio', '-device', 'virtio-rng'],
      ...['-kernel', join(TREE, 'vmlinuz'), '-initrd', join(TREE, 'initrd.img')],
      ...['-append', 'root=/dev/vda rw console=ttyS0 mitigations=off'],
      ...disks.flatMap((disk) => ['-drive', `file=${disk},format=raw,if=virtio,cache=unsafe`]),
      ...['-nic', ['user,model=virtio,restrict=on,ipv6=off', ...forwards].join()],
    ]);
    await this.connect();
  }

  sshWords(...more) {
    const settings = [
      ...[`Port=${this.ports[22]}`, `IdentityFile=${this.key.path}`, `ControlPath=${this.socket}`],
      ...['BatchMode=yes', 'ConnectTimeout=20', 'ServerAliveInterval=20', 'LogLevel=ERROR'],
      ...['StrictHostKeyChecking=no', 'UserKnownHostsFile=/dev/null'],
    ];
    return ['-F', '/dev/null', ...settings.map((each) => `-o${each}`), 'root@127.0.0.1', ...more];
  }

  /** One connection for all commands, which also leads to the API on its loopback. */
  async connect() {
    const answers = async () => {
      assert.equal(this.qemu.child.exitCode, null, this.qemu.output.stderr);
      return (await this.attempt('true')).code === 0;
    };
    assert(await waitUntil(answers, LONGEST_BOOT), this.qemu.output.stdout.slice(-4000));
    const tunnel = `127.0.0.1:${this.ports[API_PORT]}:127.0.0.1:${API_PORT}`;
    this.connection = start('ssh', this.sshWords('-MN', '-L', tunnel));
    const isOpen = async () => (await run('ssh', this.sshWords('-O', 'check'))).code === 0;
    assert(await waitUntil(isOpen, LONGEST_BOOT), this.connection.output.stderr);
  }

  async rebootWith(script) {
    await this.attempt(script);
    await this.connection.done;
    await this.connect();
  }

  /** Runs a script as root. */
  attempt(script) {
    return run('ssh', this.sshWords(`set -e; ${script}`));
  }

  async shell(script) {
    const { code, stdout, stderr } = await this.attempt(script);
    assert.equal(code, 0, `${script}\n${stdout}${stderr}`);
    return stdout.trim();
  }

  async switchOff() {
    for (const { child, done } of [this.connection, this.qemu].filter(Boolean)) {
      child.kill();
      await done;
    }
  }
}
