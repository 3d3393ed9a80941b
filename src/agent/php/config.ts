import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';

export const STATUS_PATH = '/_status';
export const FPM_SOCKET_FOLDER = '/run/fpm';
export const FPM_SOCKET = 'php.sock';
export const FPM_CONFIG = 'fpm.conf';
export const UPLOAD_LIMIT_MB = 128;
export const REQUEST_SECONDS = 300;

export function phpFolders(spec: SiteSpec): { opcache: string; sessions: string } {
  const { temp } = sitePaths(spec.key);
  return { opcache: `${temp}/opcache`, sessions: `${temp}/sessions` };
}

/** Read by the web and by the command line alike. */
function phpIni(spec: SiteSpec): string {
  const { temp } = sitePaths(spec.key);
  const { opcache, sessions } = phpFolders(spec);
  return `memory_limit = ${spec.php.memoryLimit}M
upload_max_filesize = ${UPLOAD_LIMIT_MB}M
post_max_size = ${UPLOAD_LIMIT_MB}M
upload_tmp_dir = ${temp}
date.timezone = UTC
expose_php = Off
mysqli.default_socket = /run/mysqld/mysqld.sock
pdo_mysql.default_socket = /run/mysqld/mysqld.sock
session.save_path = ${sessions}
; Debian leaves old sessions to a cron job that cannot see into a sandbox.
session.gc_probability = 1
; Compiled scripts on disk are what makes waking quick.
opcache.file_cache = ${opcache}
opcache.revalidate_freq = 0
`;
}

function fpmConfig(spec: SiteSpec): string {
  return `[global]
error_log = /dev/null
log_level = warning
process_control_timeout = 10

[site]
listen = ${FPM_SOCKET_FOLDER}/${FPM_SOCKET}
listen.mode = 0660
; "ondemand" would serve the burst that wakes a site with a single child.
pm = dynamic
pm.max_children = 48
pm.start_servers = 3
pm.min_spare_servers = 1
pm.max_spare_servers = 8
pm.max_requests = 500
pm.status_path = ${STATUS_PATH}
request_terminate_timeout = ${REQUEST_SECONDS}
php_value[error_log] = ${sitePaths(spec.key).phpLog}
; The sandbox's environment is the site's own, and so no value has to be quoted here.
clear_env = no
`;
}

export function phpFiles(spec: SiteSpec): Record<string, string> {
  return { 'php.ini': phpIni(spec), [FPM_CONFIG]: fpmConfig(spec) };
}
