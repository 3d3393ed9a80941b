import { join } from 'node:path';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { ensureFolder } from '../../system/files.ts';
import { ensureFiles, filesIn, type Drift } from '../generated.ts';
import { guardEnvironment, guardFiles } from '../guards/files.ts';
import type { Machine } from '../machine.ts';
import { sendmailProgram } from '../mail/sendmail.ts';
import { loginFiles } from '../mariadb/logins.ts';
import { phpCommands, phpFiles } from '../php/config.ts';
import { environmentFiles } from './environment-files.ts';
import { HANDED_FOLDER } from './handed-folder.ts';

export { HANDED_FOLDER };

export const TOOLS_FOLDER = '/opt/tools';

export function siteConfigFolder({ layout }: Machine, spec: SiteSpec): string {
  return join(layout.siteConfig, `${spec.id}`);
}

export function siteEnvironment(spec: SiteSpec): Record<string, string> {
  return {
    LANG: 'C.UTF-8',
    TZ: spec.timeZone,
    ...guardEnvironment(spec),
    ...Object.fromEntries(spec.variables.map(({ name, value }) => [name, value])),
    PATH: `${HANDED_FOLDER}/bin:${TOOLS_FOLDER}:${TOOLS_FOLDER}/bin:/usr/local/bin:/usr/bin:/bin`,
    // Where MariaDB's clients look for a my.cnf.
    MYSQL_HOME: HANDED_FOLDER,
    HOME: sitePaths(spec.key).home,
    USER: spec.user,

    PANEL_INTERNAL_DOMAIN: spec.internalDomain,
    PHP_INI_SCAN_DIR: HANDED_FOLDER,
  };
}

function identityFiles({ ids }: Machine, spec: SiteSpec): Record<string, string> {
  const uid = ids.site(spec.id) ?? process.getuid?.();
  const gid = ids.site(spec.id) ?? process.getgid?.();
  // WordPress calls its own address, and the C library does not know that *.localhost is local.
  const ownName = spec.internalDomain.endsWith('.localhost') ? ` ${spec.internalDomain}` : '';
  return {
    passwd: `${spec.user}:x:${uid}:${gid}::${sitePaths(spec.key).home}:/bin/bash\n`,
    group: `${spec.user}:x:${gid}:\n`,
    hosts: `127.0.0.1 localhost ${spec.user}${ownName}\n::1 localhost\n`,
  };
}

export async function handToSite(
  machine: Machine,
  spec: SiteSpec,
  files: Record<string, string>,
  kind: 'files' | 'programs' = 'files',
): Promise<Drift[]> {
  const folder = join(siteConfigFolder(machine, spec), kind === 'programs' ? 'bin' : '');
  const gid = machine.ids.site(spec.id);
  await ensureFolder(folder, { mode: 0o750, gid });
  return ensureFiles(filesIn(folder, files, { mode: kind === 'programs' ? 0o750 : 0o640, gid }));
}

export async function writeSiteConfig(machine: Machine, spec: SiteSpec): Promise<Drift[]> {
  const files = {
    ...identityFiles(machine, spec),
    ...guardFiles(spec),
    ...phpFiles(machine, spec),
    ...environmentFiles(spec),
    ...loginFiles(spec),
  };
  return [
    ...(await handToSite(machine, spec, files)),
    ...(await handToSite(
      machine,
      spec,
      { ...phpCommands(machine, spec), ...sendmailProgram(machine) },
      'programs',
    )),
  ];
}
