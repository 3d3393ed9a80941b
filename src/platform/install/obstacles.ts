import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { remedyText } from '../../agent/checks/check.ts';
import { dataFolderCheck } from '../../agent/checks/data-folder.ts';
import { namespacesCheck } from '../../agent/checks/namespaces.ts';
import { refuseNewerFormat } from '../../agent/data-format.ts';
import { layoutOf } from '../../agent/layout.ts';
import { Tracked } from '../../agent/processes/tracked.ts';
import { kebabCase } from '../../core/rules/text.ts';
import { familyOf } from '../../system/process-id.ts';
import { checkPort } from '../../system/sockets.ts';
import { UsageError } from '../../terminal/errors.ts';
import { lockHolder } from '../lock.ts';
import { agentSettingsOf, panelHostOf } from '../parts.ts';
import { EDGE_PORTS, type PortName } from '../ports.ts';
import type { Settings } from '../settings.ts';
import { hostsSites, type Installation, runsServer } from './installation.ts';
import { holderOf, sshdPorts } from './listeners.ts';
import { isActive } from './systemd.ts';
import { UNIT_FOLDER } from './units.ts';

/** Debian's own services, which the packages bring. The first three take port 80 as they come. */
const WEB_SERVICES = ['nginx', 'apache2', 'haproxy'];
const OTHER_SERVICES = ['varnish', 'mariadb'];

type Port = PortName | 'agentPort';

function portsOf(installation: Installation): Port[] {
  return [
    ...(runsServer(installation) ? (['port'] as const) : []),
    ...(hostsSites(installation) ? EDGE_PORTS : []),
    ...(installation.role === 'agent' ? (['agentPort'] as const) : []),
  ];
}

/** Our server, our agent and the daemons that it has on record. */
async function ownProcesses(settings: Settings): Promise<number[]> {
  const daemons = await Tracked.findAll(layoutOf(agentSettingsOf(settings))).catch(() => []);
  const parts = await Promise.all([
    lockHolder(settings.data, 'server'),
    lockHolder(settings.data, 'agent'),
  ]);
  return familyOf([...daemons.map(({ main }) => main), ...parts.flatMap((part) => part ?? [])]).map(
    ({ pid }) => pid,
  );
}

async function checkFree({ settings }: Installation, name: Port, ours: number[]): Promise<void> {
  const [port, flag] = [settings[name], `--${kebabCase(name)}`];
  const holder = await holderOf(port);
  if (holder && ours.includes(holder.id.pid)) return;
  try {
    await checkPort(name === 'port' ? panelHostOf(settings) : settings.host, port, flag);
  } catch (error) {
    if (!holder) throw error;
    const { program, id } = holder;
    const fix = WEB_SERVICES.includes(program)
      ? `If that is Debian's own service, Bolt Panel does not use it: run \`systemctl disable --now ${program}\`.`
      : program === 'sshd'
        ? `Choose another with ${flag}.`
        : `Stop it, or choose another port with ${flag}.`;
    throw new Error(`Port ${port} is held by ${program} (process ${id.pid}). ${fix}`, {
      cause: error,
    });
  }
}

async function checkPorts(installation: Installation): Promise<void> {
  const { settings, root } = installation;
  const [reserved, ours] = await Promise.all([sshdPorts(root), ownProcesses(settings)]);
  const seen = new Set<number>();
  for (const name of portsOf(installation)) {
    const [port, flag] = [settings[name], `--${kebabCase(name)}`];
    if (port === 0)
      throw new UsageError(`A service needs a port that stays the same. Give one with ${flag}.`);
    if (seen.has(port))
      throw new UsageError(`Port ${port} is given twice. Choose another with ${flag}.`);
    if (reserved.includes(port))
      throw new UsageError(
        `Port ${port} belongs to this machine's own sshd, which is left alone. Choose another with ${flag}.`,
      );
    seen.add(port);
    await checkFree(installation, name, ours);
  }
}

/** Throws what must be put right first. It changes nothing. */
export async function refuseObstacles(installation: Installation): Promise<void> {
  const settings = agentSettingsOf(installation.settings);
  const checks = [dataFolderCheck, ...(hostsSites(installation) ? [namespacesCheck] : [])];
  for (const check of checks) {
    const result = await check.run(settings);
    if (typeof result !== 'string') throw new Error(remedyText(result));
  }
  await refuseNewerFormat(settings);
  for (const part of ['server', 'agent'] as const) {
    const holder = await lockHolder(settings.data, part);
    if (holder && !(await isActive(installation, part)))
      throw new Error(
        `A ${part} that systemd did not start is running on ${settings.data}, as process ${holder.pid}. Stop it first.`,
      );
  }
  await checkPorts(installation);
}

/** What the operator should know, though it keeps nothing from working now. */
export function warningsFor(installation: Installation): string[] {
  const { root, settings } = installation;
  const isEnabled = (name: string): boolean =>
    hostsSites(installation) &&
    lstatSync(join(root, UNIT_FOLDER, `multi-user.target.wants/${name}.service`), {
      throwIfNoEntry: false,
    }) !== undefined;
  const disable = (name: string): string =>
    `Bolt Panel does not use it: systemctl disable --now ${name}`;
  const isPlain = runsServer(installation) && !settings.panelDomain;
  return [
    ...WEB_SERVICES.filter(isEnabled).map(
      (name) =>
        `Debian's own ${name} starts with the machine, and may then take port 80 or 443 first. ${disable(name)}`,
    ),
    ...OTHER_SERVICES.filter(isEnabled).map(
      (name) =>
        `Debian's own ${name} starts with the machine, and sites can reach it over loopback. ${disable(name)}`,
    ),
    ...(isPlain
      ? [
          `The panel speaks plain HTTP on port ${settings.port} of ${settings.host}. Let only your load balancer reach it.`,
        ]
      : []),
  ];
}
