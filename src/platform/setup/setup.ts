import { existsSync } from 'node:fs';
import { remedyText } from '../../agent/checks/check.ts';
import { namespacesCheck } from '../../agent/checks/namespaces.ts';
import { findProgram } from '../../agent/programs.ts';
import { isRoot } from '../../host/identities.ts';
import { exitCode, inherited, launch, SYSTEM_PATH } from '../../system/launch.ts';
import { canPrompt, type Io } from '../../terminal/io.ts';
import type { Given } from '../../terminal/joined.ts';
import { askYesNo } from '../../terminal/prompts.ts';
import { agentSettingsOf } from '../parts.ts';
import { loadSettings } from '../settings.ts';
import {
  aptNames,
  installedPackages,
  missingPackages,
  servicesOf,
  type PackageGroup,
} from './packages.ts';

type AsRoot = (...words: string[]) => Promise<boolean>;

/** Through sudo if we are not root. With no terminal, sudo must not ask for a password. */
function rootRunner(io: Io): AsRoot {
  const sudo = isRoot() ? [] : ['sudo', ...(canPrompt(io) ? [] : ['-n'])];
  // Without systemd, run level 1 keeps packages from starting their services.
  const variables = ['env', 'DEBIAN_FRONTEND=noninteractive', 'RUNLEVEL=1'];
  const env = { ...inherited('TERM', 'http_proxy', 'https_proxy', 'no_proxy'), PATH: SYSTEM_PATH };
  return async (...words) => {
    const [program = '', ...args] = [...sudo, ...variables, ...words];
    const child = launch({ program, args, env }, { stdio: ['inherit', 2, 2] });
    return (await exitCode(child).catch(() => 1)) === 0;
  };
}

async function installWithoutServices(asRoot: AsRoot, names: string[]): Promise<boolean> {
  const services = servicesOf(names);
  const systemd = services.length > 0 && existsSync('/run/systemd/system');
  // The masks stay. Debian takes a package that was installed under one for new, so its next
  // upgrade would enable the service, and nginx would have port 80 after the next boot.
  if (systemd) await asRoot('systemctl', 'mask', ...services);
  const options = ['-y', '--no-install-recommends', '--no-remove', '-o', 'DPkg::Lock::Timeout=300'];
  const installed = await asRoot('apt-get', 'install', ...options, ...names);
  for (const service of systemd ? [] : services)
    if (existsSync(`/etc/init.d/${service}`)) await asRoot('update-rc.d', service, 'disable');
  return installed;
}

export async function installPackages(
  io: Io,
  missing: string[],
  installed: Set<string>,
): Promise<void> {
  const asRoot = rootRunner(io);
  if (!(await asRoot('true'))) {
    throw new Error(
      'Installing needs root, and sudo is missing or wants a password. Run `panel setup` as root.',
    );
  }
  // One broken archive fails the update, though the lists that we need may have arrived.
  await asRoot('apt-get', 'update');
  if (!(await installWithoutServices(asRoot, await aptNames(missing, installed)))) {
    throw new Error('apt-get could not install the packages. Its reason is above.');
  }
}

export async function setup(given: Given, io: Io): Promise<number> {
  const namespaces = await namespacesCheck.run(agentSettingsOf(loadSettings(given, io.env)));
  if (typeof namespaces !== 'string')
    throw new Error(`Nothing was installed. ${remedyText(namespaces)}`);
  if (!findProgram('apt-get', SYSTEM_PATH)) {
    throw new Error(
      '`panel setup` installs with apt. Here, install what `panel doctor` names by hand.',
    );
  }
  const extras = (['tests', 'compiler'] as const).filter((group) => given[group]);
  const groups: PackageGroup[] = ['stack', ...extras];
  const installed = await installedPackages();
  const missing = missingPackages(installed, groups);
  if (missing.length > 0) {
    io.stderr.write(`These Debian packages are missing: ${missing.join(' ')}\n`);
    const question = 'Install them? Their own services will be kept off.';
    if (!given.yes && canPrompt(io) && !(await askYesNo(io, question, true))) {
      throw new Error('Nothing was installed. Run `panel setup` when you want to host sites.');
    }
    await installPackages(io, missing, installed);
  }
  io.stderr.write('The Debian packages are installed.\n');
  return 0;
}
