import { panelSocket } from '../../host/panel-socket.ts';
import type { Machine } from '../machine.ts';
import type { EdgePaths } from './config.ts';

// The panel's own route. It has a map of its own, and none of a site's rules touches it.

/** With a second between them, they outlast a restart of the server. */
const RETRIES = 60;
const HSTS_SECONDS = 365 * 24 * 3600;

/** For the visitors' frontend, before a site is looked up. `allow` skips the rules that follow. */
export function panelRules({ panel }: EdgePaths): string {
  return `http-request set-var(txn.panel) var(txn.host),map(${panel})
  http-request allow if { var(txn.panel) -m found }`;
}

export const PANEL_ROUTING = 'use_backend panel if { var(txn.panel) -m found }';

/** A unix socket that only the edge can reach, so the server may believe what comes over it. */
export function panelBackend(
  { settings }: Machine,
  { panel }: EdgePaths,
  challengePath: string,
  proxied: string,
): string {
  return `backend panel
  # Its URLs may hold tokens, and it is no site's usage.
  http-request set-log-level silent
  http-request set-var(txn.answer) path,concat(@,txn.host),map(${panel}) if { path_beg ${challengePath} }
  http-request return status 200 content-type text/plain lf-string %[var(txn.answer)] if { var(txn.answer) -m found }
  http-request redirect code 308 location %[var(txn.panel)]%[pathq] unless { ssl_fc }
  http-request set-src req.hdr_ip(${settings.proxyHeader}) if { ${proxied} }
  http-request set-header X-Forwarded-For %[src,regsub(^::ffff:,)]
  http-request set-header X-Forwarded-Proto https
  http-after-response set-header Strict-Transport-Security max-age=${HSTS_SECONDS} if { ssl_fc }
  http-after-response del-header X-Cache
  # A new connection for each request, since only connecting is tried again.
  option http-server-close
  retries ${RETRIES}
  timeout server 1h
  server panel unix@${panelSocket(settings.runFolder)}`;
}
