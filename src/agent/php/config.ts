import { enabledExtensions } from '../../core/rules/php.ts';
import { workersWithin } from '../../core/rules/site-limits.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { shellWord } from '../../core/rules/text.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { GUARD_SCRIPT, isGuarded } from '../guards/files.ts';
import type { Machine } from '../machine.ts';
import { SENDMAIL_PATH } from '../mail/sendmail.ts';
import { fingerprintOf } from '../processes/plan.ts';
import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';
import { runtimeOf, type Runtime } from './runtimes.ts';

export const STATUS_PATH = '/_status';
export const FPM_SOCKET_FOLDER = '/run/fpm';
export const FPM_SOCKET = 'php.sock';
export const FPM_CONFIG = 'fpm.conf';
export const REQUEST_SECONDS = 300;

/** Others use their symbols, and so cannot be loaded before them. */
const LOADED_FIRST = ['xml', 'dom', 'igbinary', 'msgpack', 'apcu', 'raphf'];

/** A compiled script has the answers of `extension_loaded` built in, so each set of extensions has its own. */
export function phpFolders(spec: SiteSpec): { opcache: string; sessions: string } {
  const { temp } = sitePaths(spec.key);
  const extensions = fingerprintOf(spec.php.extensions ?? 'default').slice(0, 8);
  return { opcache: `${temp}/opcache/${extensions}`, sessions: `${temp}/sessions` };
}

export function phpLogPath({ key, php }: SiteSpec): string {
  return `${sitePaths(key).logs}/${php.separateErrorLog ? 'php-error' : 'error'}.log`;
}

function extensionLines(runtime: Runtime, spec: SiteSpec): string {
  const chosen = enabledExtensions(runtime, spec.php.extensions);
  const names = new Set([
    ...runtime.base,
    ...LOADED_FIRST.filter((name) => chosen.includes(name)),
    ...chosen,
  ]);
  return [...names]
    .map((name) => `${/^(opcache|xdebug|ioncube)/.test(name) ? 'zend_' : ''}extension = ${name}.so`)
    .join('\n');
}

/** Read by the web and by the command line alike. */
export function phpIni(runtime: Runtime, spec: SiteSpec): string {
  const { temp } = sitePaths(spec.key);
  const { opcache, sessions } = phpFolders(spec);
  const { memoryLimit, uploadLimit, separateErrorLog } = spec.php;
  return `${extensionLines(runtime, spec)}
memory_limit = ${memoryLimit}M
upload_max_filesize = ${uploadLimit}M
post_max_size = ${uploadLimit}M
upload_tmp_dir = ${temp}
date.timezone = "${spec.timeZone}"
expose_php = Off
sendmail_path = "${SENDMAIL_PATH}"
log_errors = On
display_errors = ${separateErrorLog ? 'Off' : `stderr\nerror_log = ${phpLogPath(spec)}`}
mysqli.default_socket = /run/mysqld/mysqld.sock
pdo_mysql.default_socket = /run/mysqld/mysqld.sock
session.save_path = ${sessions}
; Debian leaves old sessions to a cron job that cannot see into a sandbox.
session.gc_probability = 1
; Compiled scripts on disk are what makes waking quick.
opcache.file_cache = ${opcache}
opcache.revalidate_freq = 0
opcache.jit = off
${isGuarded(spec) ? `auto_prepend_file = ${HANDED_FOLDER}/${GUARD_SCRIPT}` : ''}
`;
}

function fpmConfig(spec: SiteSpec): string {
  const { maxIdle, maxSystem, maxRequests } = spec.php.workers;
  const max = workersWithin(spec.limits, spec.php.workers.max);
  // FPM insists that these are in order.
  const mostIdle = Math.min(Math.max(maxIdle, maxSystem), max);
  const ready = Math.min(maxSystem, mostIdle);
  return `[global]
error_log = /dev/null
log_level = warning
process_control_timeout = 10

[site]
listen = ${FPM_SOCKET_FOLDER}/${FPM_SOCKET}
listen.mode = 0660
; "ondemand" would serve the burst that wakes a site with a single child.
pm = dynamic
pm.max_children = ${max}
pm.start_servers = ${Math.min(Math.max(3, ready), mostIdle)}
pm.min_spare_servers = ${ready}
pm.max_spare_servers = ${mostIdle}
pm.max_requests = ${maxRequests}
pm.status_path = ${STATUS_PATH}
request_terminate_timeout = ${REQUEST_SECONDS}
; PHP's own default would end a request that computes after 30 seconds.
php_value[max_execution_time] = ${REQUEST_SECONDS}
php_value[error_log] = ${phpLogPath(spec)}
php_flag[display_errors] = off
; The sandbox's environment is the site's own, and so no value has to be quoted here.
clear_env = no
`;
}

export function phpFiles(machine: Machine, spec: SiteSpec): Record<string, string> {
  return { 'php.ini': phpIni(runtimeOf(machine, spec), spec), [FPM_CONFIG]: fpmConfig(spec) };
}

/** First on the site's PATH. Composer's own first line names the machine's default PHP. */
export function phpCommands(machine: Machine, spec: SiteSpec): Record<string, string> {
  const script = (...words: string[]): string =>
    `#!/bin/sh\nexec ${[runtimeOf(machine, spec).cli, ...words].map(shellWord).join(' ')} "$@"\n`;
  return { php: script(), composer: script('/usr/bin/composer') };
}
