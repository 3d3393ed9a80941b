import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../core/client/transport.ts';
import { readIfExists } from '../../system/files.ts';
import { variableFor } from '../settings.ts';
import { hostsSites, type Installation, ROLES, runsServer } from './installation.ts';

export const UNIT_FOLDER = 'etc/systemd/system';

export type Service = 'server' | 'daemons' | 'agent';

const RECORD = /^# Installed as (.*)$/m;
const installed = z.object({ role: z.enum(ROLES), data: z.string(), settingsFile: z.string() });

export function unitName(service: Service): string {
  return `bolt-panel-${service}.service`;
}

export function unitPath(root: string, service: Service): string {
  return join(root, UNIT_FOLDER, unitName(service));
}

/** In the order of starting. The server is first, so that an upgrade that fails leaves the agent as it was. */
export function servicesFor(installation: Installation): Service[] {
  return [
    ...(runsServer(installation) ? (['server'] as const) : []),
    ...(hostsSites(installation) ? (['daemons', 'agent'] as const) : []),
  ];
}

/** What an earlier run chose, so that a repeat needs no flag. */
export async function readInstalled(root: string): Promise<z.output<typeof installed> | undefined> {
  const text =
    (await readIfExists(unitPath(root, 'server'))) ?? (await readIfExists(unitPath(root, 'agent')));
  return installed.safeParse(parseJson(RECORD.exec(text ?? '')?.[1] ?? '')).data;
}

/** One word of a unit file, where `%` starts a specifier. */
function quoted(word: string): string {
  return /^[\w@./-]+$/.test(word) ? word : JSON.stringify(word).replaceAll('%', '%%');
}

function commandLine({ settings, settingsFile }: Installation, ...words: string[]): string {
  const script = realpathSync(process.argv[1] ?? '');
  const args = [script, ...words, '--data', settings.data, '--config', settingsFile];
  return [process.execPath, ...args.map((word) => word.split('$').join('$$'))]
    .map(quoted)
    .join(' ');
}

const UNITS: Record<Service, (installation: Installation) => { unit: string; service: string }> = {
  server: (installation) => ({
    unit: `Description=Bolt Panel's API and web panel
After=postgresql.service`,
    service: `ExecStart=${commandLine(installation, 'serve', '--no-agent')}
RestartSec=5
# It ends its own child, which first puts its jobs aside.
KillMode=mixed`,
  }),

  // A cgroup that limits its children can hold no process, so systemd could not start the agent
  // again in one that still holds the sites. They get a unit of their own, which outlasts the agent's.
  daemons: (installation) => ({
    unit: `Description=Bolt Panel's daemons and sites`,
    service: `# This only keeps the cgroup. The agent starts the daemons and the sites in it.
ExecStart=/bin/sleep infinity
ExecStop=${commandLine(installation, 'platform', 'stop-daemons')}
TimeoutStopSec=120
Delegate=yes
TasksMax=infinity
# A site that passes its memory limit must not take the others with it.
OOMPolicy=continue`,
  }),

  agent: (installation) => ({
    unit: `Description=Bolt Panel's agent
Requires=${unitName('daemons')}
After=${unitName('daemons')}`,
    service: `# It builds the sandboxes, so it cannot run in one of systemd's.
ExecStart=${commandLine(installation, 'agent')}
Environment=${variableFor('daemonCgroup')}=${unitName('daemons')}
RestartSec=1
# Whatever it started serves on while it is stopped or restarted.
KillMode=process
Delegate=yes
TasksMax=infinity
LimitNOFILE=524288
OOMPolicy=continue`,
  }),
};

export function unitText(installation: Installation, name: Service): string {
  const { role, settings, settingsFile } = installation;
  const { unit, service } = UNITS[name](installation);
  return `# \`panel install\` writes this file again. Make your own changes with \`systemctl edit\`.
# Installed as ${JSON.stringify({ role, data: settings.data, settingsFile })}

[Unit]
${unit}
Wants=network-online.target
After=network-online.target
RequiresMountsFor=${quoted(settings.data)}
StartLimitIntervalSec=0

[Service]
Type=exec
${service}
Restart=always
SyslogIdentifier=bolt-panel-${name}

[Install]
WantedBy=multi-user.target
`;
}
