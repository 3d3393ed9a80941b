import type { PlatformCommand } from '../../src/terminal/joined.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';

const DATA_FLAGS = [
  parameter('--data <folder>', 'The data folder'),
  parameter(
    '--config <file>',
    'A YAML file of settings. Default: settings.yaml in the data folder',
  ),
];
const EDGE_FLAGS = [
  parameter('--host <address>', 'The address to listen on. Default: 127.0.0.1'),
  parameter('--http-port <port>', "The sites' HTTP port. Default: 8080"),
  parameter('--https-port <port>', "The sites' HTTPS port. Default: 8443"),
  parameter('--ssh-port <port>', "The sites' SSH port. Default: 2222"),
];
const JOIN_FLAGS = [
  parameter(
    '--join <token>',
    'First join a panel with the token that staff made there. "-" reads it from stdin',
  ),
  parameter('--url <url>', "That panel's address"),
  parameter(
    '--agent-address <address>',
    "Where the panel calls this machine. Default: the sites' address",
  ),
  parameter('--agent-port <port>', 'The port for that. Default: 4401'),
];
const PORT_FLAG = parameter('--port <port>', 'The port of the panel and the API. Default: 4400');
const READY_FLAG = parameter('--json', 'When ready, print one line of JSON with the addresses');
const DEMO_DATA_FLAG = parameter('--demo', "Use the demo's data folder");

function onMachine(command: PlatformCommand): Command['run'] {
  return ({ joined, given, io }: CommandContext) => joined.platform(command, given, io);
}

export const commands: Command[] = [
  {
    name: 'serve',
    summary: 'Run the API, the web panel and the hosting stack',
    parameters: [
      ...DATA_FLAGS,
      PORT_FLAG,
      ...EDGE_FLAGS,
      parameter('--demo', 'Use a data folder of its own, with three users and a WordPress site'),
      parameter('--no-agent', 'Run the server without the hosting stack'),
      parameter('--api <url>', "Run only the web panel, in front of another server's API"),
      READY_FLAG,
    ],
    examples: ['panel serve --demo', 'panel serve --host 0.0.0.0 --http-port 80 --https-port 443'],
    run: onMachine('serve'),
  },
  {
    name: 'agent',
    summary: 'Run the hosting stack alone; its daemons serve on when it stops',
    parameters: [
      ...DATA_FLAGS,
      ...EDGE_FLAGS,
      ...JOIN_FLAGS,
      parameter('--stop-daemons', 'Stop the daemons too when the agent stops'),
      READY_FLAG,
    ],
    examples: [
      'panel agent --data /var/lib/bolt-panel',
      'panel agent --host 0.0.0.0 --url https://panel.example.com --join bpj_1f0c',
    ],
    run: onMachine('agent'),
  },
  {
    name: 'setup',
    summary: 'Install the Debian packages that are missing',
    parameters: [
      parameter('-y, --yes', 'Do not ask first'),
      parameter('--tests', 'Also what the test suite needs'),
      parameter('--compiler', 'Also what it takes to build the SQLite driver'),
    ],
    examples: ['panel setup --yes'],
    run: onMachine('setup'),
  },
  {
    name: 'install',
    summary: 'Prepare this Debian machine for real use, or upgrade it, with systemd services',
    parameters: [
      parameter(
        '--role <role>',
        'all, agent (a further hosting machine) or server (a replica). Default: as before, or all',
      ),
      parameter('--base-domain <domain>', 'Sites answer at names below this'),
      parameter(
        '--panel-domain <domain>',
        "The panel's own name, for which it orders a certificate",
      ),
      parameter('--admin-email <email>', "The first admin's address"),
      parameter('--host <address>', 'The address to listen on. Default: every one'),
      parameter('--http-port <port>', "The sites' HTTP port. Default: 80"),
      parameter('--https-port <port>', "The sites' HTTPS port. Default: 443"),
      parameter(
        '--ssh-port <port>',
        "The sites' SSH port. Default: 2222, or the next that is free",
      ),
      PORT_FLAG,
      ...JOIN_FLAGS,
      ...DATA_FLAGS,
      parameter(
        '--root <folder>',
        'Look for /etc and /run below this, and write the units there. Packages and --data stay on this machine',
      ),
      parameter('--dry-run', 'Show the plan and change nothing'),
      parameter('-y, --yes', 'Do not ask first'),
      parameter('--json', 'Print JSON'),
    ],
    examples: [
      'panel install --base-domain example.net --panel-domain panel.example.com --admin-email me@example.com',
      'panel install --url https://panel.example.com --join bpj_1f0c',
      'panel install --dry-run',
    ],
    run: onMachine('install'),
  },
  {
    name: 'doctor',
    summary: 'Check the machine, the stack and the settings',
    parameters: [
      ...DATA_FLAGS,
      DEMO_DATA_FLAG,
      PORT_FLAG,
      ...EDGE_FLAGS,
      parameter('--json', 'Print JSON'),
    ],
    examples: ['panel doctor'],
    run: onMachine('doctor'),
  },
  {
    name: 'platform backup',
    summary: "Back up every site, and the panel's database, keys and settings",
    parameters: [
      ...DATA_FLAGS,
      DEMO_DATA_FLAG,
      parameter('--no-sites', 'Leave the sites with the backups that they have'),
      parameter(
        '--nightly',
        "Only if there is a recovery key, and no replica has taken this night's",
      ),
      parameter('--new-key', 'Make and show a new recovery key, as when the old one is lost'),
      parameter('--json', 'Print JSON'),
    ],
    examples: ['panel platform backup'],
    run: onMachine('backUp'),
  },
  {
    name: 'platform restore',
    summary: 'Bring the panel back into an empty data folder. Its sites follow when it starts',
    parameters: [
      ...DATA_FLAGS,
      parameter(
        '--backup-repository <place>',
        'Where the backups are. Default: beside the data folder',
      ),
      parameter('--key-stdin', 'Read the recovery key from stdin'),
      parameter('--json', 'Print JSON'),
    ],
    examples: ['panel platform restore --backup-repository /mnt/backups'],
    run: onMachine('restore'),
  },
  {
    name: 'platform migrate-db',
    summary: "Move the panel's records from SQLite to an empty PostgreSQL database",
    parameters: [
      ...DATA_FLAGS,
      parameter(
        '--url-stdin',
        "Read PostgreSQL's URL from stdin. Default: the setting databaseUrl",
      ),
      parameter('--json', 'Print JSON'),
    ],
    examples: ['panel platform migrate-db --url-stdin'],
    run: onMachine('migrateDb'),
  },
  {
    name: 'platform rollback',
    summary: "Put the panel's database back as it was before the last upgrade",
    parameters: [
      parameter('[file]', 'A saved database. Default: the newest that an upgrade has saved'),
      ...DATA_FLAGS,
      parameter('-y, --yes', 'Do not ask first'),
      parameter('--json', 'Print JSON'),
    ],
    examples: ['panel platform rollback'],
    run: onMachine('rollBack'),
  },
  {
    name: 'platform stop-daemons',
    summary: 'Stop the daemons that an agent has left serving',
    parameters: DATA_FLAGS,
    examples: ['panel platform stop-daemons'],
    run: onMachine('stopDaemons'),
  },
  {
    name: 'staff users reset-password',
    summary: "Reset a lost admin or staff password, on the panel's own machine",
    parameters: [
      parameter('<email>', "The user's email address"),
      parameter(
        '--password-stdin',
        'Read the new password from stdin. A random one is made if absent',
      ),
      ...DATA_FLAGS,
      DEMO_DATA_FLAG,
    ],
    examples: ['panel staff users reset-password admin@example.com'],
    run: onMachine('resetPassword'),
  },
  {
    name: 'tui',
    summary: 'Open the full-screen terminal interface',
    parameters: [],
    examples: ['panel tui', 'panel --context demo tui'],
    run: ({ joined, given }) => joined.tui(given.context as string | undefined),
  },
];
