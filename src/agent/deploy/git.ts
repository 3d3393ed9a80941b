import { SECOND } from '../../core/rules/dates.ts';
import { printable } from '../../core/rules/text.ts';
import { pinnedKey, type Contact, type Remote } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import type { Finished } from '../../system/launch.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { Stack } from '../stack.ts';
import gitScript from './git.sh?raw';

const SSH_OPTIONS = [
  ...[
    'BatchMode=yes',
    'IdentitiesOnly=yes',
    'IdentityFile=/tmp/key',
    'ConnectTimeout=15',
    'ServerAliveInterval=15',
    'LogLevel=ERROR',
  ],
  ...[
    'StrictHostKeyChecking=accept-new',
    'UserKnownHostsFile=/tmp/known_hosts',
    'UpdateHostKeys=no',
  ],
];

const ENVIRONMENT = {
  // This holds for submodules too, whose URLs we never see.
  GIT_ALLOW_PROTOCOL: 'ssh:https',
  GIT_SSH_COMMAND: ['ssh -F /dev/null', ...SSH_OPTIONS].join(' -o '),
  GIT_TERMINAL_PROMPT: '0',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_HTTP_LOW_SPEED_LIMIT: '1',
  GIT_HTTP_LOW_SPEED_TIME: '30',
  LC_ALL: 'C.UTF-8',
};

const REASONS: readonly [RegExp, (found: string) => string][] = [
  [
    /Host key verification failed/,
    () =>
      "The git host's key is not the one that was pinned on first contact. If the host has really changed it, forget the host key.",
  ],
  [
    /Permission denied(?: \(|, please)/,
    () => "The git host refused the deploy key. Add it to the repository's deploy keys.",
  ],
  [
    /Could not resolve host(?:name)?:? ([\w.-]+)/,
    (host) => `The git host ${host} cannot be found. Check its name.`,
  ],
  [
    /(Connection refused|timed out|No route to host|Network is unreachable|Couldn't connect to server|Connection (?:closed|reset))/,
    (why) => `The git host cannot be reached: ${why.toLowerCase()}.`,
  ],
  [
    /could not read Username|Authentication failed/,
    () => 'The repository is private, or does not exist. A private one needs its SSH URL.',
  ],
  [
    /repository (?:'.*' )?not found|does not appear to be a git repo|project you were looking for could not be found/i,
    () => 'The repository does not exist, or the deploy key may not read it.',
  ],
  [
    /(?:not our ref|unadvertised object) (\w+)/,
    (commit) => `The repository has no commit ${commit}.`,
  ],
  [
    /transport '(\w+)' not allowed/,
    (transport) => `Only SSH and HTTPS can be used, not "${transport}".`,
  ],
];

/** Git's last words, put so that they say what to do. None if the fault is not the git host's. */
function knownReasonIn(said: string): string | undefined {
  for (const [pattern, reason] of REASONS) {
    const found = pattern.exec(said);
    if (found) return reason(found[1] ?? '');
  }
  const [, heads, name] =
    [...said.matchAll(/couldn't find remote ref (refs\/heads\/)?(.+)/g)].at(-1) ?? [];
  return name && `The repository has no ${heads ? 'branch' : 'commit, tag or branch'} ${name}.`;
}

function reasonIn(said: string): string {
  // Git's advice after a failed connection is the same whatever the cause, which stands before it.
  const cause = said.replace(/^fatal: Could not read from remote repository[^]*/m, '').trim();
  const lastLine = cause.split('\n').at(-1) || 'The repository could not be read.';
  return knownReasonIn(said) ?? `Git failed: ${printable(lastLine.trim()).slice(0, 500)}`;
}

export function failureIn(said: string): string {
  const submodule = /Failed to clone '(.+?)'|submodule path '(.+?)'/.exec(
    said.replace(/^fatal: clone of .*/gm, ''),
  );
  return submodule
    ? `The submodule ${submodule[1] ?? submodule[2]} cannot be read. ${reasonIn(said)}`
    : reasonIn(said);
}

function contactOf({ code, stdout, stderr }: Finished): Contact {
  const named = (name: string): string[] =>
    stdout
      .split('\n')
      .filter((line) => line.startsWith(`${name} `))
      .map((line) => line.slice(name.length + 1));
  const hostKeys = named('host').filter((line) => pinnedKey.safeParse(line).success);
  if (code !== 0) return { hostKeys, failure: failureIn(stderr) };
  return {
    hostKeys,
    commit: named('commit')[0],
    message: printable(named('message')[0] ?? '').slice(0, 255),
  };
}

/** With `checkout` (the ref, the clone's folder and the release's) it fetches; without, it only looks for the branch. */
export async function runGit(
  sandboxes: Sandboxes,
  spec: SiteSpec,
  { url, branch, privateKey, hostKeys }: Remote,
  signal: AbortSignal,
  checkout: readonly string[] = [],
): Promise<Contact> {
  const env = { ...ENVIRONMENT, PANEL_HOST_KEYS: hostKeys.map((line) => `${line}\n`).join('') };
  const attempt = (...more: string[]): Promise<Finished> => {
    const args = ['-c', gitScript, 'git', url, branch, ...checkout, ...more];
    return sandboxes.tryRun(
      spec,
      { program: '/bin/bash', args, env },
      { input: privateKey, signal },
    );
  };
  const first = await attempt();
  // The clone is only a cache, so one that may be damaged is made again.
  const isSuspect = checkout.length > 0 && first.code !== 0 && !knownReasonIn(first.stderr);
  const finished = isSuspect && !signal.aborted ? await attempt('afresh') : first;
  return signal.aborted
    ? { hostKeys, failure: 'The git host did not answer in time.' }
    : contactOf(finished);
}

export function testRepository(
  { sandboxes }: Stack,
  spec: SiteSpec,
  remote: Remote,
  signal: AbortSignal,
): Promise<Contact> {
  return runGit(
    sandboxes,
    spec,
    remote,
    AbortSignal.any([signal, AbortSignal.timeout(45 * SECOND)]),
  );
}
