import { panelSocket } from '../../host/panel-socket.ts';
import type { Machine } from '../machine.ts';
import type { EdgePaths } from './config.ts';

// The panel's own route. It has a map of its own, and none of a site's rules touches it.

/** Enough for a restart of the server, and less than the edge's patience with a silent connection. */
const LONGEST_WAIT_SECONDS = 50;
/** An eighth of the edge's connections, so that a stopped panel shuts out no visitor. */
const MOST_WAITING = 500;
const HSTS_SECONDS = 365 * 24 * 3600;

/** For the visitors' frontend, before a site is looked up. `allow` skips the rules that follow. */
export function panelRules({ panel }: EdgePaths): string {
  return `http-request set-var(txn.panel) var(txn.host),map(${panel})
  http-request allow if { var(txn.panel) -m found }`;
}

export const PANEL_ROUTING = 'use_backend panel if { var(txn.panel) -m found }';

/** HAProxy's own retries make no pause when a unix socket refuses. */
export function panelWaitScript({ settings }: Machine): string {
  return `core.register_action("wait_for_panel", { "http-req" }, function()
  local deadline = core.now().sec + ${LONGEST_WAIT_SECONDS}
  repeat
    local probe = core.tcp()
    local listens = probe:connect("unix@${panelSocket(settings.runFolder)}")
    probe:close()
    if listens then return end
    core.msleep(200)
  until core.now().sec >= deadline
end)
`;
}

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
  http-request lua.wait_for_panel if { be_conn le ${MOST_WAITING} }
  # A kept connection could be one that a stopping server is about to close.
  option http-server-close
  timeout server 1h
  server panel unix@${panelSocket(settings.runFolder)}`;
}
