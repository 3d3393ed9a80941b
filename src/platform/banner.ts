import { relative } from 'node:path';
import { shellWord } from '../core/rules/text.ts';
import { webPaths } from '../core/rules/web-paths.ts';
import { isRoot } from '../host/identities.ts';
import type { FirstAdmin } from '../server/users/first-admin.ts';
import type { Io } from '../terminal/io.ts';
import { publicUrlOf } from './parts.ts';
import type { ServerStarted } from './server-messages.ts';
import type { Settings } from './settings.ts';

export function section(title: string, lines: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...lines.map(([label]) => label.length));
  const rows = lines.map(
    ([label, value]) => `  ${width > 0 ? `${label.padEnd(width)}  ` : ''}${value}`,
  );
  return ['', title, ...rows];
}

/** How this program was started, so that the commands that we print work as printed. */
export function ownCommand(): string {
  const script = process.argv[1] ?? 'panel';
  if (!script.endsWith('.js')) return 'panel';
  const near = relative(process.cwd(), script);
  return `node ${shellWord(near.startsWith('..') ? script : near)}`;
}

export function runningLines(settings: Settings, url: string, remedy: string | null): string[] {
  const { baseDomain, httpPort, httpsPort, data } = settings;
  const lines = section('Bolt Panel is running. Ctrl-C stops it.', [
    ['Web panel', (settings.panelDomain && publicUrlOf(settings)) ?? url],
    [
      'Sites',
      `http://<site>.${baseDomain}:${httpPort} and https://<site>.${baseDomain}:${httpsPort}`,
    ],
    ['Data', data],
    ['Backups', settings.backupRepository],
  ]);
  if (remedy !== null) {
    lines.push(
      '',
      'Sites cannot be hosted yet. They wait for a server, and go live once it is ready.',
      `  ${remedy}`,
    );
  } else if (!isRoot()) {
    lines.push(
      '',
      'Running as an ordinary user: only namespaces keep sites apart, and nothing limits them.',
      '  That is for trying and developing. Run as root to host for others.',
    );
  }
  return lines;
}

/** The first start signs the CLI in, if it has no context. */
export async function signInLocalCli(io: Io, { url, firstAdmin }: ServerStarted): Promise<boolean> {
  if (!firstAdmin) return false;
  const { openContexts } = await import('../terminal/session.ts');
  const contexts = await openContexts(io.env);
  if (contexts.all().length > 0) return false;
  await contexts.signIn({ name: 'local', url, email: firstAdmin.email }, firstAdmin.sessionToken);
  contexts.use('local');
  return true;
}

export function firstAdminLines(url: string, admin: FirstAdmin, cliSignedIn: boolean): string[] {
  return section('The first admin has been created. This is shown only once.', [
    ['Email', admin.email],
    ['Password', admin.password ?? '(the one that you set)'],
    ['Sign-in link', `${url}${webPaths.auth}?token=${admin.linkToken}`],
    [
      'CLI',
      cliSignedIn
        ? `signed in; try: ${ownCommand()} bolts create my-shop --wordpress`
        : `${ownCommand()} login --url ${url}`,
    ],
  ]);
}
