import { accessSync, constants, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';

const NAMES = [
  'bwrap',
  'setpriv',
  'nice',
  'haproxy',
  'varnishd',
  'nginx',
  'mariadbd',
  'mariadb-install-db',
  'mariadb',
  'mariadb-dump',
  'git',
  'rsync',
  'restic',
  'openssl',
  'sshd',
  'ssh-keygen',
  'tar',
  'unzip',
  'socat',
  'cp',
] as const;

export interface Programs extends Readonly<Record<(typeof NAMES)[number], string>> {
  readonly phpFpm: string;
  readonly php: string;
  readonly phpVersion: string;
}

export function findProgram(name: string, searchPath: string): string | undefined {
  for (const folder of searchPath.split(':')) {
    try {
      const path = realpathSync(join(folder, name));
      accessSync(path, constants.X_OK);
      if (statSync(path).isFile()) return path;
    } catch {
      // Not in this folder.
    }
  }
  return undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Newest first. */
export function phpVersionsIn(searchPath: string): string[] {
  const versions = searchPath
    .split(':')
    .flatMap(namesIn)
    .flatMap((name) => /^php-fpm(\d+\.\d+)$/.exec(name)?.[1] ?? []);
  return [...new Set(versions)].sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
}

export function findPrograms(searchPath: string): { programs?: Programs; missing: string[] } {
  const phpVersion = phpVersionsIn(searchPath)[0] ?? '';
  const wanted = [
    ...NAMES.map((name) => [name, name] as const),
    ['phpFpm', `php-fpm${phpVersion}`] as const,
    ['php', `php${phpVersion}`] as const,
  ].map(([key, name]) => ({ key, name, path: findProgram(name, searchPath) }));
  const missing = wanted.filter(({ path }) => !path).map(({ name }) => name);
  if (missing.length > 0) return { missing };
  const paths = Object.fromEntries(wanted.map(({ key, path }) => [key, path]));
  return { programs: { ...paths, phpVersion } as Programs, missing };
}
