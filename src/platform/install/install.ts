import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { edgeAddresses } from '../../agent/addresses.ts';
import { readEnrolment } from '../../agent/enrolment.ts';
import { shellWord } from '../../core/rules/text.ts';
import { isRoot } from '../../host/identities.ts';
import { VERSION } from '../../system/version.ts';
import type { Io } from '../../terminal/io.ts';
import type { Given } from '../../terminal/joined.ts';
import { firstAdminLines, ownCommand, section, signInLocalCli } from '../banner.ts';
import { requireYes } from '../confirm.ts';
import { agentSettingsOf, publicUrlOf } from '../parts.ts';
import { recoveryKeyPath } from '../recovery/key.ts';
import { SETTINGS } from '../recovery/parts.ts';
import type { ServerStarted } from '../server-messages.ts';
import { chooseInstallation } from './choices.ts';
import { hostsSites, type Installation, type Role, runsServer, type Step } from './installation.ts';
import { refuseObstacles, warningsFor } from './obstacles.ts';
import { planSteps } from './plan.ts';
import { isBooted } from './systemd.ts';

const ROLE_TEXTS: Record<Role, string> = {
  all: 'the panel and its first hosting machine',
  agent: 'a further hosting machine',
  server: 'a replica of the panel',
};

function planLines(
  { role }: Installation,
  steps: readonly Step[],
  warnings: readonly string[],
): string[] {
  const rows = steps.map(
    ({ name, detail, apply }) => [`${apply ? 'change   ' : 'unchanged'}  ${name}`, detail] as const,
  );
  return [
    ...section(`The plan for Bolt Panel ${VERSION} as ${ROLE_TEXTS[role]}`, rows),
    ...warnings.flatMap((warning) => ['', `Warning: ${warning}`]),
  ];
}

/** Without its settings file, another command would look for the database and the backups elsewhere. */
function placeFlags({ settings: { data }, settingsFile }: Installation): string {
  const config = settingsFile === join(data, SETTINGS) ? [] : ['--config', settingsFile];
  return ['--data', data, ...config].map(shellWord).join(' ');
}

/** What only the operator can do. */
async function nextSteps(installation: Installation): Promise<[string, string][]> {
  const { settings, role } = installation;
  const address = settings.publicIp ?? edgeAddresses(settings.host).ip ?? 'this machine';
  const serverId = (await readEnrolment(agentSettingsOf(settings)))?.serverId;
  const names =
    role === 'agent'
      ? [`*.s${serverId}.<the base domain>`]
      : [settings.panelDomain ?? [], `*.${settings.baseDomain}`].flat();
  const ports = [settings.httpPort, settings.httpsPort, settings.sshPort].join(', ');
  const rows: [string, string | false][] = [
    [
      'Start',
      !isBooted(installation) &&
        'systemd is not running here, so the services start with the next boot',
    ],
    ['DNS', hostsSites(installation) && `point ${names.join(' and ')} to ${address}`],
    [
      'Firewall',
      hostsSites(installation) &&
        `open ports ${ports}${role === 'agent' ? `, and ${settings.agentPort} to the panel alone` : ''}`,
    ],
    [
      'Balancer',
      role === 'server' && `send requests to port ${settings.port} while /healthz answers 200`,
    ],
    [
      'Backups',
      role === 'all' &&
        !existsSync(recoveryKeyPath(settings)) &&
        `run \`${ownCommand()} platform backup ${placeFlags(installation)}\` once, and keep the key that it shows`,
    ],
  ];
  return rows.flatMap(([name, text]) => (text ? [[name, text]] : []));
}

export async function install(given: Given, io: Io, dist: string): Promise<number> {
  if (!isRoot() && given.root === undefined)
    throw new Error('`panel install` writes systemd units, so run it as root.');
  const installation = await chooseInstallation(given, io);
  const { role, settings } = installation;
  const say = (lines: readonly string[]): void =>
    void (given.json ? io.stderr : io.stdout).write(`${lines.join('\n')}\n`);
  const url = runsServer(installation) ? publicUrlOf(settings) : undefined;
  let admin: { email: string; password: string | null } | null = null;
  const showAdmin = async (started: ServerStarted): Promise<void> => {
    if (!started.firstAdmin) return;
    admin = { email: started.firstAdmin.email, password: started.firstAdmin.password ?? null };
    say(
      firstAdminLines(
        url ?? started.url,
        started.firstAdmin,
        await signInLocalCli(io, started).catch(() => false),
      ),
    );
  };

  await refuseObstacles(installation);
  const steps = await planSteps(installation, { given, io, dist, showAdmin });
  const warnings = warningsFor(installation);
  say([...planLines(installation, steps, warnings), '']);
  const hasWork = steps.some(({ apply }) => apply);
  if (hasWork && !given.dryRun) {
    await requireYes(given, io, 'Go ahead?');
    for (const { name, detail, apply } of steps) {
      if (apply) io.stderr.write(`${name}: ${detail}\n`);
      await apply?.();
    }
    say(
      section(
        `Bolt Panel is installed${url ? ` at ${url}` : ''}. What is left to you:`,
        await nextSteps(installation),
      ),
    );
  } else {
    say([
      hasWork ? 'Nothing was changed, since this is a dry run.' : 'Everything is as it should be.',
    ]);
  }
  const listed = steps.map(({ name, detail, apply }) => ({
    name,
    detail,
    changes: apply !== undefined,
  }));
  const outcome = {
    role,
    version: VERSION,
    url: url ?? null,
    applied: hasWork && !given.dryRun,
    steps: listed,
    warnings,
    admin,
  };
  if (given.json) io.stdout.write(`${JSON.stringify(outcome, null, 2)}\n`);
  return 0;
}
