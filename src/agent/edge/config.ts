import { join } from 'node:path';
import { cacheSocket } from '../cache/varnish.ts';
import { firewallSections } from '../firewall/edge.ts';
import { FORWARD_ROUTING, forwardRules, forwardSections } from '../forwarding/rules.ts';
import { guardLookUp, guardRules } from '../guards/edge.ts';
import { GUESS_TABLE } from '../guards/guesses.ts';
import type { Machine } from '../machine.ts';
import { PROBE_PATH } from '../origin/config.ts';
import { REQUEST_SECONDS } from '../php/config.ts';
import { listRules } from '../protections/list-rules.ts';
import { LOGIN_TABLE, moduleRules } from '../protections/module-rules.ts';
import { logSockets } from '../relays.ts';
import { PANEL_ROUTING, panelBackend, panelRules } from './panel-rules.ts';

const FILES = {
  config: 'haproxy.cfg',
  panel: 'panel.map',
  hosts: 'hosts.map',
  modes: 'modes.map',
  guards: 'guards.map',
  redirects: 'redirects.map',
  cdn: 'cdn.map',
  firewall: 'firewall.map',
  firewallExceptions: 'firewall-exceptions.map',
  firewallPage: 'firewall.html',
  unavailable: 'unavailable.html',
  challenges: 'challenges.map',
  certificates: 'certs',
  certificateList: 'certs.list',
  fallbackCertificate: 'fallback.pem',
  unknownHost: 'unknown-host.html',
  suspended: 'suspended.html',
  blocked: 'blocked.html',
  blockedAddresses: 'blocked-addresses.map',
  blockedAgents: 'blocked-agents.map',
  protections: 'protections.map',
  siteBlocks: 'site-blocks.map',
  exemptPaths: 'exempt-paths.map',
  countryLists: 'country-lists.map',
  countries: 'countries.map',
  paused: 'paused.map',
  forwards: 'forwards.map',
  forwardKeys: 'forward-keys.map',
  forwardTargets: 'forward-targets.pem',
  edgeCertificate: 'edge.pem',
  waitScript: 'wait.lua',
} as const;

export const CHALLENGE_PATH = '/.well-known/acme-challenge/';

/** For the statistics: the site's key, the time, the TTFB, PHP's part, the CDN and the content type. Then the combined log format with the host, the cache's answer and the time taken. */
const LOG_FORMAT =
  '%[var(txn.site)] %Ts %Tr %[var(txn.dynamic)] %[var(txn.cdn),field(1,:)] %[var(txn.type)] %ci - - [%trg] %{+Q,+E}r %ST %B %{+Q,+E}[capture.req.hdr(0)] %{+Q,+E}[capture.req.hdr(1)] %[var(txn.host)] %[var(txn.cache)] %Ta ms';

/** Room for a request, a referrer and a user agent of nothing but escaped bytes. A line that was cut would count no bytes. */
const LONGEST_LINE = 8192;

export type EdgePaths = Readonly<Record<keyof typeof FILES | 'adminSocket', string>>;

export function edgePaths({ layout }: Machine): EdgePaths {
  const files = Object.entries(FILES).map(([name, file]) => [name, join(layout.edgeConfig, file)]);
  const adminSocket = join(layout.edgeSockets, 'admin.sock');
  return { ...Object.fromEntries(files), adminSocket } as EdgePaths;
}

function proxyBackend(scheme: string, options: string): string {
  return `backend proxy_${scheme}
  # A target that leads back here would otherwise take every connection.
  http-request return status 508 content-type text/plain string "The reverse proxy leads back to itself." if { req.hdr(x-proxied-for),strcmp(txn.site) eq 0 }
  http-request add-header X-Proxied-For %[var(txn.site)]
  http-request del-header X-Site
  http-request del-header X-Mode
  http-request set-dst var(txn.proxy),field(2,|)
  http-request set-dst-port var(txn.proxy),field(3,|)
  http-response del-header X-Dynamic
  server target 0.0.0.0:0${options}`;
}

/** It names no site: sites live in maps and a certificate list, which change at run time. */
export function haproxyConfig(machine: Machine): string {
  const { host, httpPort, httpsPort } = machine.settings;
  const paths = edgePaths(machine);
  const { proxies, proxyHeader } = machine.settings;
  const proxied = proxies.length > 0 ? `src ${proxies.join(' ')}` : 'always_false';
  const bothFamilies = host === '::' ? ' v4v6' : '';
  return `global
  # A visitor's request that the firewall inspects comes in a second time.
  maxconn 8000
  # Or a second installation could listen on the same ports and take half of the visitors.
  noreuseport
  stats socket ${paths.adminSocket} mode 600 level admin expose-fd listeners
  ssl-default-bind-options ssl-min-ver TLSv1.2
  # HAProxy writes header names in lower case; people search for this one as documented.
  h1-case-adjust x-cache X-Cache
  lua-load ${paths.waitScript}

# A stream, since datagrams lose lines under load. It also holds them while the agent restarts.
ring access
  format raw
  maxlen ${LONGEST_LINE}
  size 4194304
  timeout connect 5s
  timeout server 1h
  server agent unix@${logSockets(machine, 'access').relay}

defaults
  mode http
  timeout connect 5s
  timeout http-request 30s
  timeout client 60s
  timeout server ${REQUEST_SECONDS + 5}s
  http-reuse safe
  option idle-close-on-response

frontend visitors
  maxconn 4000
  option h1-case-adjust-bogus-client
  option dontlognull
  log ring@access len ${LONGEST_LINE} format raw local0
  log-format '${LOG_FORMAT}'
  http-request capture req.fhdr(referer) len 500
  http-request capture req.fhdr(user-agent) len 300
  bind ${host}:${httpPort}${bothFamilies}
  bind ${host}:${httpsPort}${bothFamilies} ssl crt-list ${paths.certificateList} alpn h2,http/1.1
  # Sites build links from the Host header, so it may hold a name and a port and nothing else.
  http-request deny deny_status 400 unless { req.fhdr(host) -m reg '^([A-Za-z0-9.-]+|[[][0-9A-Fa-f:]+[]])(:[0-9]+)?$' }
  http-request set-var(txn.host) req.fhdr(host),lower,field(1,:),rtrim(.)
  ${panelRules(paths)}
  http-request set-var(txn.site) var(txn.host),map(${paths.hosts})
  ${forwardRules(paths)}
  http-request return status 404 content-type text/html file ${paths.unknownHost} unless { var(txn.site) -m found }
  # Before every rule that could turn a certificate authority away. Other tokens go to the site.
  http-request set-var(txn.answer) path,concat(@,txn.host),map(${paths.challenges}) if { path_beg ${CHALLENGE_PATH} }
  http-request return status 200 content-type text/plain lf-string %[var(txn.answer)] if { var(txn.answer) -m found }

  # The sites' uptime is measured here, and that is no usage.
  http-request set-var(txn.probe) bool(1) if { path ${PROBE_PATH} }
  http-request set-log-level silent if { var(txn.probe) -m found }

  # The provider, and whether only it may ask.
  http-request set-var(txn.cdn) var(txn.host),map(${paths.cdn})
  acl proxied ${proxied}
  http-request deny if { var(txn.cdn) -m end :locked } !proxied !{ path_beg ${CHALLENGE_PATH} }
  http-request set-src req.hdr_ip(${proxyHeader}) if proxied
  http-request del-header ${proxyHeader}

  # Staff's blocks. Each value is the Unix time at which it ends.
  http-request set-var(txn.address_until) src,map_ip_int(${paths.blockedAddresses},0)
  http-request set-var(txn.agent_until) req.fhdr(user-agent),lower,map_reg_int(${paths.blockedAgents},0)
  acl blocked date,sub(txn.address_until) lt 0
  acl blocked date,sub(txn.agent_until) lt 0
  http-request return status 403 content-type text/html file ${paths.blocked} hdr Cache-Control no-store if blocked !{ var(txn.probe) -m found }

  ${listRules(machine, paths)}

  # The cache mode, the Unix time at which dev mode ends, the largest body in bytes, and any reverse proxy.
  http-request set-var(txn.settings) var(txn.site),map(${paths.modes},none:0:0)
  http-request return status 503 content-type text/html file ${paths.suspended} hdr Cache-Control no-store if { var(txn.settings) -m beg suspended }
  http-request set-var(txn.dev_until) var(txn.settings),field(2,:)
  http-request set-var(txn.largest) var(txn.settings),field(3,:)
  http-request return status 413 content-type text/plain string "The upload is too large for this site." if { req.hdr_val(content-length),sub(txn.largest) gt 0 }

  # Browsers turn a POST that gets a 301 into a GET. A 308 keeps it.
  http-request set-var(txn.to) var(txn.scheme),concat(@,txn.host),map(${paths.redirects}) unless { var(txn.probe) -m found }
  http-request redirect code 301 location %[var(txn.to)]%[pathq] if METH_GET { var(txn.to) -m found }
  http-request redirect code 308 location %[var(txn.to)]%[pathq] if { var(txn.to) -m found }

  http-request del-header Connection
  http-request del-header Forwarded
  http-request del-header X-Forwarded-Host
  http-request set-header X-Site %[var(txn.site)]
  http-request set-header X-Mode %[var(txn.settings),field(1,:)]
  http-request set-header X-Mode none if { date,sub(txn.dev_until) lt 0 } || { var(txn.probe) -m found }
  http-request del-header X-Cdn
  http-request set-header X-Cdn %[var(txn.cdn),field(1,:)] if { var(txn.cdn) -m beg own cloudflare }
  http-request set-var-fmt(txn.address) %[src]
  http-request set-var(txn.address) var(txn.address),field(4,:) if { var(txn.address) -m beg ::ffff: }
  http-request set-header X-Real-IP %[var(txn.address)]
  http-request set-header X-Forwarded-For %[var(txn.address)]
  http-request set-header X-Forwarded-Port %[dst_port]
  http-request set-header X-Forwarded-Proto %[var(txn.scheme)]
  http-request set-var(txn.proxy) var(txn.settings),field(4,:,0) unless { var(txn.probe) -m found }
  http-request set-var(txn.firewall) var(txn.host),map(${paths.firewall})

  # Even a rule that does not apply takes time, so a site with no guard or module skips all further request rules.
  ${guardLookUp(paths.guards)}
  http-request allow if unguarded !protected
  ${guardRules(CHALLENGE_PATH)}
  ${moduleRules(paths)}

  http-response set-header X-Cache BYPASS unless { res.hdr(x-cache) -m found }
  http-response set-var(txn.cache) res.hdr(x-cache)
  http-response set-var(txn.type) res.fhdr(content-type),field(1,;),bytes(0,100),lower,url_enc
  http-response set-var(txn.dynamic) bool(1) if { res.hdr(x-dynamic) -m found }
  http-response del-header X-Dynamic
  ${PANEL_ROUTING}
  use_backend firewall_%[var(txn.firewall)] if { var(txn.firewall) -m found }
  ${FORWARD_ROUTING}
  use_backend proxy_https if { var(txn.proxy) -m beg https| }
  use_backend proxy_http if { var(txn.proxy) -m beg http| }
  default_backend cache

${proxyBackend('http', '')}

${proxyBackend('https', ' ssl verify required ca-file @system-ca sni var(txn.host)')}

${firewallSections(machine, paths)}

${forwardSections(paths)}

${LOGIN_TABLE}

${GUESS_TABLE}

${panelBackend(machine, paths, CHALLENGE_PATH, proxied)}

backend cache
  server varnish unix@${cacheSocket(machine)}
`;
}
