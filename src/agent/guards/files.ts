import type { SiteSpec } from '../../host/specs.ts';
import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';
import guardScript from './guard.php?raw';
import { ownPassword, PASS_HEADER, PASS_USER } from './pass.ts';

export const GUARD_SCRIPT = 'guard.php';

/** Other sites are spared the script. */
export function isGuarded(spec: SiteSpec): boolean {
  return spec.onHold === true || spec.login !== undefined || hidesUsers(spec);
}

function hidesUsers({ modules = [] }: SiteSpec): boolean {
  return modules.includes('user-enumeration');
}

export function guardFiles(spec: SiteSpec): Record<string, string> {
  if (!isGuarded(spec)) return {};
  const [password, domains] = [ownPassword(spec), spec.domains.map(({ name }) => name)];
  const pass = password ? `${PASS_USER}:${password}` : null;
  return {
    'guard.json': JSON.stringify({
      onHold: spec.onHold === true,
      hidesUsers: hidesUsers(spec),
      header: PASS_HEADER,
      pass,
      domains,
    }),
    [GUARD_SCRIPT]: guardScript,
    ...(password && {
      netrc: domains
        .map((name) => `machine ${name} login ${PASS_USER} password ${password}\n`)
        .join(''),
      '.curlrc': `netrc-optional\nnetrc-file = ${HANDED_FOLDER}/netrc\n`,
    }),
  };
}

/** So that a cronjob's curl gets past the site's own lock. */
export function guardEnvironment({ login }: SiteSpec): Record<string, string> {
  return login ? { CURL_HOME: HANDED_FOLDER } : {};
}
