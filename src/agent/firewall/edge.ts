import { join } from 'node:path';
import { FIREWALL_LIMITS } from '../../core/rules/firewall.ts';
import { MEBIBYTE } from '../../core/rules/units.ts';
import type { FirewallSpec } from '../../host/firewall.ts';
import { sha256 } from '../../system/hash.ts';
import type { EdgePaths } from '../edge/config.ts';
import type { Machine } from '../machine.ts';
import { logSockets } from '../relays.ts';
import { SOCKETS } from './config.ts';
import { HEADER_PREFIX, HEADERS } from './headers.ts';

/** Keyed by a digest, so that a path, which a stranger chose, is never part of a command. */
export function exceptionEntries(name: string, firewall?: FirewallSpec): Map<string, string> {
  const entries = new Map<string, string>();
  for (const { rule, path } of firewall?.exceptions ?? []) {
    const key = sha256(`${path}@${name}`).toUpperCase();
    entries.set(key, `${entries.get(key) ?? ','}${rule},`);
  }
  return entries;
}

function backend(machine: Machine, paths: EdgePaths, mode: string, failure: string): string {
  return `backend firewall_${mode}
  http-request del-header ${HEADER_PREFIX.toLowerCase()} -m beg
  http-request set-header ${HEADERS.mode} ${mode}
  http-request set-header ${HEADERS.target} %[var(txn.proxy)] if { var(txn.proxy) -m len gt 0 }
  http-request set-header ${HEADERS.large} 1 if { req.hdr_val(content-length) gt ${FIREWALL_LIMITS.bodyMegabytes * MEBIBYTE} }
  http-request set-var(txn.allowed) path,concat(@,txn.host),sha2(256),hex,map(${paths.firewallExceptions})
  http-request set-header ${HEADERS.allowed} %[var(txn.allowed)] if { var(txn.allowed) -m found }
  server firewall unix@${join(machine.layout.firewallSockets, SOCKETS.entry)}
  ${failure}`;
}

/** The way to the firewall, and the frontend that acts on its verdict and records it. */
export function firewallSections(machine: Machine, paths: EdgePaths): string {
  const inspected = `unix@${join(machine.layout.inspectedSocket, SOCKETS.inspected)}`;
  const page = (status: number, file: string): string =>
    `status ${status} content-type text/html file ${file} hdr Cache-Control no-store`;
  // While the firewall is down, a domain that blocks is closed, and one that only logs stays open.
  const close = `http-error ${page(503, paths.unavailable)}`;
  const goRound = `server uninspected ${inspected}\n  balance first\n  option redispatch 1`;
  return `${backend(machine, paths, 'block', close)}

${backend(machine, paths, 'log', goRound)}

ring flagged
  format raw
  maxlen 4096
  size 4194304
  timeout connect 5s
  timeout server 1h
  server agent unix@${logSockets(machine, 'firewall').relay}

frontend inspected
  bind ${inspected} mode 666
  option dontlognull
  log ring@flagged len 4096 format raw local0
  log-format '%[var(txn.site)] %Ts %[var(txn.flagged)]'
  acl blocking req.hdr(${HEADERS.mode}) -m str block
  acl flagged req.fhdr(${HEADERS.verdict}) -m beg /_
  http-request set-var(txn.site) req.fhdr(x-site)
  http-request set-var(txn.host) req.fhdr(host),lower,field(1,:),rtrim(.)
  http-request set-var(txn.proxy) req.fhdr(${HEADERS.target})
  http-request set-var-fmt(txn.flagged) '%[var(txn.host)] %[req.hdr(${HEADERS.mode})] %[req.hdr(x-real-ip)] %[method,bytes(0,20)] %[path,bytes(0,${FIREWALL_LIMITS.pathLength + 1}),base64] %[req.fhdr(${HEADERS.verdict})]' if flagged
  http-request set-log-level silent unless flagged
  http-request return ${page(403, paths.firewallPage)} if blocking flagged
  http-request return ${page(503, paths.unavailable)} if blocking !{ req.fhdr(${HEADERS.verdict}) -m str / }
  http-request return status 204 if { req.hdr(${HEADERS.unread}) -m found }
  http-request del-header ${HEADER_PREFIX.toLowerCase()} -m beg
  http-request del-header Connection
  use_backend proxy_https if { var(txn.proxy) -m beg https| }
  use_backend proxy_http if { var(txn.proxy) -m beg http| }
  default_backend cache`;
}
