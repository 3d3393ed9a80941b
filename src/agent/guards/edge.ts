import { SIGN_IN_PATH } from '../../host/going-live.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { sha256 } from '../../system/hash.ts';
import { guessRules } from './guesses.ts';
import { ownPassword, PASS_HEADER, PASS_USER } from './pass.ts';

/** Whether it is on hold, whether it is staging, and the digests of the two logins that open its lock. */
export function guardEntry(spec: SiteSpec): string {
  const logins = spec.login ? [spec.login, `${PASS_USER}:${ownPassword(spec)}`].map(sha256) : [];
  return [spec.onHold ? 'held' : '-', spec.staging ? 'noindex' : '-', ...logins].join(':');
}

/** What every site's requests need. An `unguarded` one may skip the guards' rules. */
export function guardLookUp(map: string): string {
  return `# A sign-in link is neither cached nor logged.
  http-request set-header X-Mode none if { path ${SIGN_IN_PATH} }
  http-request set-log-level silent if { path ${SIGN_IN_PATH} }
  http-request set-var(txn.pass) req.fhdr(${PASS_HEADER})
  http-request del-header ${PASS_HEADER}
  http-request set-var(txn.guards) var(txn.site),map(${map},-:-)
  acl unguarded var(txn.guards) -m str -- -:-`;
}

/** They come after the redirects, so that a password is asked for once, and over HTTPS where that is forced. */
export function guardRules(challengePath: string): string {
  return `http-after-response add-header X-Robots-Tag noindex if { var(txn.guards) -m sub :noindex } !{ res.hdr(x-robots-tag) -m str -i noindex }

  acl locked var(txn.guards),field(3,:) -m len 64
  http-request set-var(txn.login) var(txn.guards),field(3,:) if locked
  http-request set-var(txn.own_login) var(txn.guards),field(4,:) if locked
  http-request set-var(txn.password) http_auth_pass if locked
  http-request set-var(txn.given) http_auth_user,concat(:,txn.password),sha2(256),hex,lower if locked
  acl logged_in var(txn.given),strcmp(txn.login) eq 0
  acl logged_in var(txn.given),strcmp(txn.own_login) eq 0
  acl has_pass var(txn.pass),sha2(256),hex,lower,strcmp(txn.own_login) eq 0
  acl tries_login http_auth_user -m found
  acl tries_login var(txn.pass) -m found
  ${guessRules('locked tries_login', '!logged_in !has_pass')}
  # A challenge that the site's own ACME client has written is let through, but only as a file.
  http-request set-var(txn.challenge) bool(1) if locked !logged_in METH_GET { pathq -m reg '^${challengePath.replace('.', '[.]')}[A-Za-z0-9_-]+$' }
  http-request set-header X-Mode none if { var(txn.challenge) -m found }
  http-response return status 404 if { var(txn.challenge) -m found } { res.hdr(x-dynamic) -m found }
  http-request return status 401 content-type text/plain string "This site asks for a password." hdr WWW-Authenticate 'Basic realm="Private site", charset="UTF-8"' hdr Cache-Control no-store if locked !logged_in !has_pass !{ var(txn.probe) -m found } !{ var(txn.challenge) -m found }
  # The cache would pass such a request by, and WordPress would take it for an application password.
  http-request del-header Authorization if locked logged_in
  # A cache in front of us would give the page to those who have no password.
  http-response add-header Cache-Control private if locked
  http-response set-header CDN-Cache-Control no-store if locked

  # Here as well as in PHP, where a site's .user.ini can displace our script.
  http-request return status 200 content-type text/plain string "This site is on hold, so its cron does not run." hdr Cache-Control no-store if { var(txn.guards) -m beg held } { path,url_dec -m sub /wp-cron.php }`;
}
