import type { SiteSpec } from '../../host/specs.ts';
import type { Machine } from '../machine.ts';
import { GROUPS, LOGIN_SHELL } from './config.ts';

/** The ways into one site at one moment. */
export interface Account {
  readonly spec: SiteSpec;
  /** Lines of authorized_keys. */
  readonly keys: readonly string[];
  readonly passwordHash?: string;
}

/** The expiry is written too, so that it holds while no agent runs. */
export function accountOf(spec: SiteSpec, now: number): Account {
  const { access, keys, passwordHash } = spec.ssh;
  const valid = keys.filter(
    ({ expiresAt }) =>
      access !== 'none' && (expiresAt === undefined || Date.parse(expiresAt) > now),
  );
  return {
    spec,
    keys: valid.map(({ line, expiresAt }) =>
      expiresAt ? `expiry-time="${expiresAt.replace(/\D/g, '').slice(0, 14)}Z" ${line}` : line,
    ),
    passwordHash: access === 'password_and_keys' ? passwordHash : undefined,
  };
}

export function canLogIn({ keys, passwordHash }: Account): boolean {
  return keys.length > 0 || passwordHash !== undefined;
}

/** Whether a session may be open by a way that `next` no longer has. */
export function hasLostAWay(last: Account, next: Account | undefined): boolean {
  const keyIn = (line: string): string | undefined => line.split(' ').at(-1);
  const kept = next?.keys.map(keyIn) ?? [];
  return (
    last.keys.some((line) => !kept.includes(keyIn(line))) ||
    (last.passwordHash !== undefined && last.passwordHash !== next?.passwordHash)
  );
}

export function accountFiles(
  { ids }: Machine,
  accounts: readonly Account[],
): Record<'passwd' | 'shadow' | 'group', string> {
  const [ownUid, ownGid] = [process.getuid?.(), process.getgid?.()];
  const lines = (entries: string[]): string => entries.map((entry) => `${entry}\n`).join('');
  const unprivileged = ids.ssh ?? 65534;
  return {
    passwd: lines([
      `sshd:x:${unprivileged}:${unprivileged}::/run/sshd:/usr/sbin/nologin`,
      ...accounts.map(
        ({ spec }) =>
          `${spec.user}:x:${ids.site(spec.id) ?? ownUid}:${ids.site(spec.id) ?? ownGid}::/:${LOGIN_SHELL}`,
      ),
    ]),
    // A "!" would lock the account for keys too.
    shadow: lines(
      accounts.map(({ spec, passwordHash = '*' }) => `${spec.user}:${passwordHash}:::::::`),
    ),
    group: lines(
      Object.entries(GROUPS).map(([access, name], index) => {
        const members = accounts
          .filter(({ spec }) => spec.ssh.access === access)
          .map(({ spec }) => spec.user);
        return `${name}:x:${unprivileged + 1 + index}:${members.join()}`;
      }),
    ),
  };
}
