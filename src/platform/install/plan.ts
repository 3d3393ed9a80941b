import { existsSync } from 'node:fs';
import { readEnrolment } from '../../agent/enrolment.ts';
import { findProgram } from '../../agent/programs.ts';
import { SYSTEM_PATH } from '../../system/launch.ts';
import { UsageError } from '../../terminal/errors.ts';
import type { Io } from '../../terminal/io.ts';
import type { Given } from '../../terminal/joined.ts';
import { prepareFolders } from '../folders.ts';
import { hasJoinedWith, joinOrderOf, joinPanel } from '../join.ts';
import { lockHolder } from '../lock.ts';
import { agentSettingsOf, databaseOf, upgradesFolderOf } from '../parts.ts';
import type { ServerStarted } from '../server-messages.ts';
import { installedPackages, missingPackages } from '../setup/packages.ts';
import { installPackages } from '../setup/setup.ts';
import { schemaOf, startOnce } from './first-start.ts';
import { hostsSites, type Installation, runsServer, type Step } from './installation.ts';
import { serviceSteps } from './services.ts';
import { settingsStep } from './settings-file.ts';
import { isBooted, unitStep } from './systemd.ts';
import { servicesFor, unitName, unitPath } from './units.ts';

interface Run {
  readonly given: Given;
  readonly io: Io;
  readonly dist: string;
  /** Called as soon as there is one, since a later step may fail. */
  readonly showAdmin: (started: ServerStarted) => Promise<void>;
}

async function packagesStep(io: Io): Promise<Step> {
  if (!findProgram('apt-get', SYSTEM_PATH))
    throw new Error('`panel install` is for Debian, and this machine has no apt.');
  const installed = await installedPackages();
  const missing = missingPackages(installed, ['stack']);
  if (missing.length === 0) return { name: 'Packages', detail: 'all are installed' };
  return {
    name: 'Packages',
    detail: `install, without their own services: ${missing.join(' ')}`,
    apply: () => installPackages(io, missing, installed),
  };
}

async function joinStep({ settings }: Installation, { given, io }: Run): Promise<Step> {
  const enrolment = await readEnrolment(agentSettingsOf(settings));
  const joined = enrolment && { name: 'Panel', detail: `joined as server ${enrolment.serverId}` };
  if (given.join === undefined && given.url === undefined) {
    if (joined) return joined;
    throw new UsageError(
      'A further hosting machine needs --join and --url. `panel staff servers create` gives the token.',
    );
  }
  const order = await joinOrderOf(given, io);
  if (joined && hasJoinedWith(enrolment, order)) return joined;
  if (await lockHolder(settings.data, 'agent'))
    throw new Error(`To join anew, first run: systemctl stop ${unitName('agent')}`);
  return {
    name: 'Panel',
    detail: `join ${order.url}`,
    async apply() {
      await prepareFolders(settings.data);
      io.stderr.write(`${await joinPanel(settings, order)}\n`);
    },
  };
}

async function databaseStep(
  { root, settings }: Installation,
  { dist, showAdmin }: Run,
): Promise<Step> {
  const schema = await schemaOf(settings);
  const place = settings.databaseUrl ? 'PostgreSQL' : databaseOf(settings);
  const upgrade =
    schema === 'older'
      ? `. The server saves it in ${upgradesFolderOf(settings)} and migrates it`
      : '';
  const isRunning = (await lockHolder(settings.data, 'server')) !== undefined;
  if (isRunning || (schema !== 'empty' && existsSync(unitPath(root, 'server'))))
    return { name: 'Database', detail: `${place}${upgrade}` };
  return {
    name: 'Database',
    detail: `open ${place}, and create the first admin if it has no user${upgrade}`,
    apply: async () => showAdmin(await startOnce(settings, dist)),
  };
}

/** Looks at the machine, and changes nothing. Each step can be repeated. */
export async function planSteps(installation: Installation, run: Run): Promise<Step[]> {
  const joins = installation.role === 'agent' || (run.given.join ?? run.given.url) !== undefined;
  return [
    ...(hostsSites(installation) ? [await packagesStep(run.io)] : []),
    settingsStep(installation),
    ...(runsServer(installation) ? [await databaseStep(installation, run)] : []),
    ...(joins ? [await joinStep(installation, run)] : []),
    ...(await Promise.all(
      servicesFor(installation).map((service) => unitStep(installation, service)),
    )),
    ...(isBooted(installation) ? await serviceSteps(installation, run.dist) : []),
  ];
}
