import { run, SYSTEM_PATH, tryRun } from '../../system/launch.ts';

const PHP_PARTS = [
  'fpm',
  'cli',
  'opcache',
  'mysql',
  'gd',
  'curl',
  'xml',
  'mbstring',
  'zip',
  'intl',
];

const GROUPS = {
  stack: [
    ...['haproxy', 'varnish', 'varnish-modules', 'nginx', 'mariadb-server', 'bubblewrap'],
    ...['util-linux', 'openssl', 'ca-certificates', 'unzip', 'curl', 'wordpress'],
    ...['openssh-server', 'rsync', 'restic', 'git', 'composer', 'quota', 'e2fsprogs'],
    ...['libnginx-mod-http-modsecurity', 'modsecurity-crs', 'yara', 'socat'],
  ],
  tests: [
    'chromium-headless-shell',
    'postgresql',
    'tmux',
    'bash-completion',
    'pebble',
    'sshpass',
    'poppler-utils',
    'clamav',
    'zip',
    'iproute2',
    'systemd',
    'wrk',
    'xz-utils',
  ],
  compiler: ['g++', 'make', 'python3'],
};

export type PackageGroup = keyof typeof GROUPS;

/** The name that the distribution's own version will fill in. */
const ANY_PHP = 'php-fpm';
const ANY_THEME = 'wordpress-theme';

const env = { PATH: SYSTEM_PATH, LC_ALL: 'C' };

export async function installedPackages(): Promise<Set<string>> {
  const patterns = [...Object.values(GROUPS).flat(), 'php*', 'wordpress-theme-*', 'apache2-bin'];
  const args = ['-W', '-f', '${db:Status-Status} ${Package}\n', ...patterns];
  const { stdout } = await tryRun({ program: 'dpkg-query', args, env });
  return new Set([...stdout.matchAll(/^installed (\S+)$/gm)].map(([, name = '']) => name));
}

function phpPackages(version: string): string[] {
  return PHP_PARTS.map((part) => `php${version}-${part}`);
}

export function missingPackages(installed: Set<string>, groups: readonly PackageGroup[]): string[] {
  const names = [...installed];
  const phpVersion = names
    .flatMap((name) => /^php([\d.]+)-fpm$/.exec(name)?.[1] ?? [])
    .sort()
    .at(-1);
  const theme = names.some((name) => name.startsWith(ANY_THEME)) ? [] : [ANY_THEME];
  const php = phpVersion ? phpPackages(phpVersion) : [ANY_PHP];
  const wanted = [...groups.flatMap((group) => GROUPS[group]), ...php, ...theme];
  return wanted.filter((name) => !installed.has(name));
}

async function dependencyOf(name: string, pattern: RegExp): Promise<string> {
  const found = pattern.exec(
    await run({ program: 'apt-cache', args: ['depends', name], env }),
  )?.[1];
  if (!found) throw new Error(`apt does not know what ${name} needs. Is its main archive enabled?`);
  return found;
}

/** The arguments for `apt-get install`. Call after `apt-get update`. */
export async function aptNames(
  missing: readonly string[],
  installed: Set<string>,
): Promise<string[]> {
  const names = await Promise.all(
    missing.map(async (name) => {
      if (name === ANY_THEME) return [await dependencyOf('wordpress', /(wordpress-theme-\S+)/)];
      if (name !== ANY_PHP) return [name];
      return phpPackages(await dependencyOf(ANY_PHP, /php([\d.]+)-fpm/));
    }),
  );
  // WordPress would pull in Apache. `php` meets its need, and the minus keeps Apache out.
  const noApache = missing.includes('wordpress') && !installed.has('apache2-bin');
  return [...names.flat(), ...(noApache ? ['php', 'apache2-bin-'] : [])];
}

/** The machine-wide services that installing these would start. We run private instances instead. */
export function servicesOf(names: readonly string[]): string[] {
  const services: Record<string, string[]> = {
    haproxy: ['haproxy'],
    varnish: ['varnish', 'varnishncsa'],
    nginx: ['nginx'],
    'mariadb-server': ['mariadb'],
    postgresql: ['postgresql'],
    'openssh-server': ['ssh'],
    clamav: ['clamav-freshclam'],
  };
  return names.flatMap((name) => services[name] ?? (name.endsWith('-fpm') ? [name] : []));
}
