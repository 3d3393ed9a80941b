import type { Machine } from '../machine.ts';

// Paths under /etc are as sshd sees them: a folder of ours lies over the machine's /etc.

export const LOGIN_SHELL = '/etc/login';
export const KEYS_FOLDER = 'site-keys';
export const SANDBOXES_FOLDER = 'site-sandboxes';
export const GROUPS = { password_and_keys: 'ssh-password', keys: 'ssh-keys' };

/** It names no site: who may log in, and how, is in files that sshd reads at each login. */
export function sshdConfig({ settings, ids }: Machine, hostKey: string): string {
  const host = settings.host.includes(':') ? `[${settings.host}]` : settings.host;
  return `ListenAddress ${host}:${settings.sshPort}
${settings.host === '::' ? `ListenAddress 0.0.0.0:${settings.sshPort}` : ''}
HostKey ${hostKey}
PidFile none
UsePAM no
UseDNS no
PrintMotd no
PrintLastLog no
StrictModes ${ids.server === undefined ? 'no' : 'yes'}
PermitRootLogin no
AllowGroups ${Object.values(GROUPS).join(' ')}
AuthorizedKeysFile /etc/${KEYS_FOLDER}/%u
PasswordAuthentication no
KbdInteractiveAuthentication no
LoginGraceTime 30
MaxStartups 30:30:100
ClientAliveInterval 60
DisableForwarding yes
PermitUserRC no
PermitUserEnvironment no
# internal-sftp would not go through the login shell, and so not into the sandbox.
Subsystem sftp /usr/lib/openssh/sftp-server
Match Group ${GROUPS.password_and_keys}
  PasswordAuthentication yes
`;
}

/** Every login's shell. It does nothing but enter the site's cgroups and sandbox. */
export function loginShell({ programs, groups }: Machine): string {
  return `#!/bin/sh
${groups.loginLines().join('\n')}
[ $# -eq 0 ] && set -- -l
exec /usr/bin/env -i '${programs.bwrap}' --args 3 --setenv PS1 '\\u:\\w\\$ ' --setenv TERM "\${TERM:-dumb}" -- /bin/bash "$@" 3<"/etc/${SANDBOXES_FOLDER}/$USER"
`;
}
