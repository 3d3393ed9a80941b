import { join } from 'node:path';
import { cacheSocket } from '../cache/varnish.ts';
import type { Machine } from '../machine.ts';
import { REQUEST_SECONDS } from '../php/config.ts';

const FILES = {
  config: 'haproxy.cfg',
  hosts: 'hosts.map',
  modes: 'modes.map',
  redirects: 'redirects.map',
  challenges: 'challenges.map',
  certificates: 'certs',
  certificateList: 'certs.list',
  fallbackCertificate: 'fallback.pem',
  unknownHost: 'unknown-host.html',
} as const;

export const CHALLENGE_PATH = '/.well-known/acme-challenge/';

/** The site's key, and then the combined log format with the host, the cache's answer and the time taken. */
const LOG_FORMAT =
  '%[var(txn.site)] %ci - - [%trg] %{+Q,+E}r %ST %B %{+Q,+E}[capture.req.hdr(0)] %{+Q,+E}[capture.req.hdr(1)] %[var(txn.host)] %[var(txn.cache)] %Ta ms';

export function accessLogSocket({ layout }: Machine): string {
  return join(layout.accessLogSocket, 'access.sock');
}

export type EdgePaths = Readonly<Record<keyof typeof FILES | 'adminSocket', string>>;

export function edgePaths({ layout }: Machine): EdgePaths {
  const files = Object.entries(FILES).map(([name, file]) => [name, join(layout.edgeConfig, file)]);
  const adminSocket = join(layout.edgeSockets, 'admin.sock');
  return { ...Object.fromEntries(files), adminSocket } as EdgePaths;
}

/** It names no site: sites live in maps and a certificate list, which change at run time. */
export function haproxyConfig(machine: Machine): string {
  const { host, httpPort, httpsPort } = machine.settings;
  const paths = edgePaths(machine);
  const bothFamilies = host === '::' ? ' v4v6' : '';
  return `global
  maxconn 4000
  # Or a second installation could listen on the same ports and take half of the visitors.
  noreuseport
  stats socket ${paths.adminSocket} mode 600 level admin expose-fd listeners
  ssl-default-bind-options ssl-min-ver TLSv1.2
  # HAProxy writes header names in lower case; people search for this one as documented.
  h1-case-adjust x-cache X-Cache

# A stream, since datagrams lose lines under load. It also holds them while the agent restarts.
ring access
  format raw
  maxlen 4096
  size 4194304
  timeout connect 5s
  timeout server 1h
  server agent unix@${accessLogSocket(machine)}

defaults
  mode http
  timeout connect 5s
  timeout http-request 30s
  timeout client 60s
  timeout server ${REQUEST_SECONDS + 5}s
  http-reuse safe
  option idle-close-on-response

frontend visitors
  option h1-case-adjust-bogus-client
  option dontlognull
  log ring@access len 4096 format raw local0
  log-format '${LOG_FORMAT}'
  http-request capture req.fhdr(referer) len 500
  http-request capture req.fhdr(user-agent) len 300
  bind ${host}:${httpPort}${bothFamilies}
  bind ${host}:${httpsPort}${bothFamilies} ssl crt-list ${paths.certificateList} alpn h2,http/1.1
  # Sites build links from the Host header, so it may hold a name and a port and nothing else.
  http-request deny deny_status 400 unless { req.fhdr(host) -m reg '^([A-Za-z0-9.-]+|[[][0-9A-Fa-f:]+[]])(:[0-9]+)?$' }
  http-request set-var(txn.host) req.fhdr(host),lower,field(1,:),rtrim(.)
  http-request set-var(txn.site) var(txn.host),map(${paths.hosts})
  http-request return status 404 content-type text/html file ${paths.unknownHost} unless { var(txn.site) -m found }
  # Before every rule that could turn a certificate authority away. Other tokens go to the site.
  http-request set-var(txn.answer) path,concat(@,txn.host),map(${paths.challenges}) if { path_beg ${CHALLENGE_PATH} }
  http-request return status 200 content-type text/plain lf-string %[var(txn.answer)] if { var(txn.answer) -m found }

  # Browsers turn a POST that gets a 301 into a GET. A 308 keeps it.
  http-request set-var(txn.to) ssl_fc,iif(https,http),concat(@,txn.host),map(${paths.redirects})
  http-request redirect code 301 location %[var(txn.to)]%[pathq] if METH_GET { var(txn.to) -m found }
  http-request redirect code 308 location %[var(txn.to)]%[pathq] if { var(txn.to) -m found }

  http-request del-header Connection
  http-request del-header Forwarded
  http-request del-header X-Forwarded-Host
  http-request set-header X-Site %[var(txn.site)]
  http-request set-header X-Mode %[var(txn.site),map(${paths.modes},none)]
  http-request set-header X-Real-IP %[src,regsub(^::ffff:,)]
  http-request set-header X-Forwarded-For %[req.hdr(x-real-ip)]
  http-request set-header X-Forwarded-Port %[dst_port]
  http-request set-header X-Forwarded-Proto %[ssl_fc,iif(https,http)]
  http-response set-header X-Cache BYPASS unless { res.hdr(x-cache) -m found }
  http-response set-var(txn.cache) res.hdr(x-cache)
  default_backend cache

backend cache
  server varnish unix@${cacheSocket(machine)}
`;
}
