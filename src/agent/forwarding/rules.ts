import type { EdgePaths } from '../edge/config.ts';
import { REQUEST_SECONDS } from '../php/config.ts';

/** What one edge asks another for in TLS. No site can have a name without a dot. */
export const EDGE_NAME = 'forwarded';

/** `key|hops|scheme|port|address`: the Bolt's key, and how the visitor reached the first edge. */
const HEADER = 'X-Panel-Forward';

/** Less than the edge's patience with a silent connection. */
const LONGEST_WAIT_SECONDS = 50;

/** A quarter of the edge's connections, so that a busy site's pause shuts out no neighbour. */
const MOST_WAITING = 1000;

/** A machine that has missed a later move still forwards to one that the Bolt has left. */
const MOST_HOPS = 4;

/** Counts each site's requests that may write, from the edge to the end of their answer. */
export const UNDER_WAY_TABLE = 'under_way';

/** HAProxy's own rules cannot wait for a map to change. */
export function waitScript({ paused, forwards }: EdgePaths): string {
  return `local paused, forwards = Map.new("${paused}", Map._str), Map.new("${forwards}", Map._str)

core.register_action("wait_while_paused", { "http-req" }, function(txn)
  local site, host = txn:get_var("txn.site"), txn:get_var("txn.host")
  local deadline = core.now().sec + ${LONGEST_WAIT_SECONDS}
  while paused:lookup(site) and not forwards:lookup(host) and core.now().sec < deadline do
    core.msleep(50)
  end
end)
`;
}

/**
 * They come first, so that blocks, the firewall and the log apply on the site's machine alone.
 * Later rules must take the scheme from `txn.scheme`.
 */
export function forwardRules(paths: EdgePaths): string {
  const field = (number: number): string => `var(txn.via),field(${number},|)`;
  const lookUp = `http-request set-var(txn.forward) var(txn.host),map(${paths.forwards})`;
  return `http-request set-var(txn.scheme) ssl_fc,iif(https,http)
  acl paused var(txn.site),map(${paths.paused}) -m found
  acl forwards var(txn.forward) -m found
  http-request track-sc2 str(all) table waiting if paused
  http-request lua.wait_while_paused if paused { sc_conn_cur(2) le ${MOST_WAITING} }
  ${lookUp}
  # Another edge is believed only with the Bolt's key, which its site or its forward here has.
  http-request set-var(txn.via) req.fhdr(${HEADER}) if { ssl_fc_sni -m str ${EDGE_NAME} }
  http-request del-header ${HEADER}
  http-request set-var(txn.shown) ${field(1)},sha2(256),hex,lower
  http-request set-var(txn.site_key) var(txn.site),map(${paths.forwardKeys}) if { var(txn.via) -m found }
  http-request set-var(txn.forward_key) var(txn.forward),field(3,|),sha2(256),hex,lower
  acl from_edge var(txn.shown),strcmp(txn.site_key) eq 0
  acl from_edge var(txn.shown),strcmp(txn.forward_key) eq 0
  http-request set-var(txn.hops) ${field(2)},add(0) if from_edge
  http-request set-var(txn.scheme) ${field(3)} if from_edge { ${field(3)} -m str http https }
  http-request set-dst-port ${field(4)} if from_edge
  http-request set-src ${field(5)} if from_edge
  # A site that serves here wins over a forward of its name. One that is arriving is suspended.
  http-request unset-var(txn.forward) if forwards { var(txn.site) -m found } !paused !{ var(txn.site),map(${paths.modes}) -m beg suspended }
  http-request set-log-level silent if forwards
  http-request allow if forwards
  http-request return status 503 content-type text/html file ${paths.unavailable} hdr Cache-Control no-store hdr Retry-After 10 if paused
  http-request track-sc1 var(txn.site) table ${UNDER_WAY_TABLE} unless METH_GET`;
}

/** Before the site's own backends. Their variables are unset, since `allow` has skipped their rules. */
export const FORWARD_ROUTING = 'use_backend forward if forwards';

/** Always in TLS, and only to an edge whose own certificate the panel has handed us. */
export function forwardSections(paths: EdgePaths): string {
  return `backend forward
  timeout server ${REQUEST_SECONDS + LONGEST_WAIT_SECONDS + 10}s
  http-request set-var(txn.hops) int(1),add(txn.hops) if { var(txn.hops) -m found }
  http-request set-var(txn.hops) int(1) unless { var(txn.hops) -m found }
  http-request return status 508 content-type text/plain string "The site's servers forward to each other." if { var(txn.hops) -m int gt ${MOST_HOPS} }
  http-request set-header ${HEADER} %[var(txn.forward),field(3,|)]|%[var(txn.hops)]|%[var(txn.scheme)]|%[dst_port]|%[src]
  http-request set-dst var(txn.forward),field(1,|)
  http-request set-dst-port var(txn.forward),field(2,|)
  http-error status 503 content-type text/html file ${paths.unavailable} hdr Cache-Control no-store
  # Nobody asks for our certificate, but without one HAProxy would not see the ca-file change.
  server edge 0.0.0.0:0 ssl verify required ca-file ${paths.forwardTargets} crt ${paths.edgeCertificate} sni str(${EDGE_NAME})

backend waiting
  stick-table type string len 4 size 1 expire 1m store conn_cur

backend ${UNDER_WAY_TABLE}
  stick-table type string len 120 size 100k expire 1m store conn_cur`;
}
