// The disks of a virtual Debian 12 machine, with the built package in it and most of its Debian packages.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { aptNames, missingPackages, servicesOf } from '../../src/platform/setup/packages.ts';
import { ROOT } from '../support/folders.ts';

/** Kept between runs, since it takes minutes to make. */
export const TREE = '/var/cache/bolt-panel-tests/debian';

const TOOLS = ['debootstrap', 'qemu-system-x86', 'xfsprogs'];
const BASE = 'systemd-sysv,dbus,linux-image-cloud-amd64,xfsprogs,openssh-server,iproute2';

const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
const run = (program, ...args) => execFileSync(program, args, { env, maxBuffer: Infinity });
const inTree = (...words) =>
  run('unshare', '--fork', '--pid', '--mount-proc', '-R', TREE, ...words);

function write(path, text, mode = 0o644) {
  mkdirSync(dirname(join(TREE, path)), { recursive: true });
  writeFileSync(join(TREE, path), text, { mode });
}

const install = ['apt-get', 'install', '-y', '--no-install-recommends'];

function installTools() {
  if (spawnSync('dpkg', ['--status', ...TOOLS]).status === 0) return;
  spawnSync('apt-get', ['update']);
  run(...install, ...TOOLS);
}

async function installDebian() {
  const whole = join(TREE, '.whole');
  if (existsSync(whole)) return;
  rmSync(TREE, { recursive: true, force: true });
  mkdirSync(TREE, { recursive: true });
  run('debootstrap', `--include=${BASE}`, 'bookworm', TREE);
  const names = await aptNames(missingPackages(new Set(), ['stack']), new Set());
  write('usr/sbin/policy-rc.d', '#!/bin/sh\nexit 101\n', 0o755);
  inTree('apt-get', 'update');
  inTree(...install, '-o', 'DPkg::Options::=--force-unsafe-io', ...names);
  // Those with a service are left to `panel install`, which finds them in apt's cache.
  const left = names.filter((name) => name !== 'openssh-server' && servicesOf([name]).length > 0);
  // With what depends on them, or apt would install another web server in their place.
  inTree('apt-get', 'purge', '-y', ...left, 'nginx-common', 'wordpress', 'php', 'php8.2');
  rmSync(join(TREE, 'usr/sbin/policy-rc.d'));
  inTree('systemctl', 'enable', 'systemd-networkd');
  writeFileSync(whole, '');
}

function copyPackage() {
  const folder = join(TREE, 'opt/bolt-panel');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const parts = ['bin', 'dist', 'package.json', 'node_modules'];
  run('cp', '-a', ...parts.map((part) => join(ROOT, part)), folder);
  cpSync(process.execPath, join(TREE, 'usr/local/bin/node'));
  run('ln', '-sf', '/opt/bolt-panel/bin/panel.js', join(TREE, 'usr/local/bin/panel'));
}

/** The system's disk, and one of `fileSystem` with project quotas for the data folder. */
export async function makeDisks(folder, { publicKey, fileSystem }) {
  installTools();
  await installDebian();
  copyPackage();
  write('root/.ssh/authorized_keys', publicKey);
  write('etc/hostname', 'host\n');
  write('etc/hosts', '127.0.0.1 localhost host\n');
  write('etc/resolv.conf', '');
  write('etc/systemd/network/wired.network', '[Match]\nName=e*\n[Network]\nDHCP=ipv4\n');
  write('etc/fstab', `/dev/vdb /var/lib/bolt-panel ${fileSystem} prjquota 0 0\n`);

  const [system, data] = [join(folder, 'system.img'), join(folder, 'data.img')];
  run('truncate', '-s', '8G', system, data);
  run('mkfs.ext4', '-q', '-d', TREE, system);
  run(`mkfs.${fileSystem}`, '-q', ...(fileSystem === 'ext4' ? ['-O', 'quota,project'] : []), data);
  return [system, data];
}
