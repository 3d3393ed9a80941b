import { LOGIN_ATTEMPTS, LOGIN_MINUTES, type ModuleKey } from '../../core/rules/modules.ts';
import type { EdgePaths } from '../edge/config.ts';

const uses = (module: ModuleKey): string => `{ var(txn.uses) -m sub :${module}: }`;

/** nginx reads `//`, `/./` and `/../` away, so these look for parts of the decoded path and never at its start. */
const PATH = 'var(txn.decoded)';

function refuse(status: number, text: string, more = ''): string {
  return `http-request return status ${status} content-type text/plain string "${text}" hdr Cache-Control no-store${more}`;
}

const XMLRPC = `${refuse(403, 'XML-RPC is blocked on this site.')} if ${uses('xmlrpc')} { ${PATH} -m sub /xmlrpc.php }`;

const UPLOADS_PHP = `# A folder's address runs its index.php.
  acl runs_php ${PATH} -m end / /. /..
  # To nginx, a name also ends before a last line break.
  acl runs_php ${PATH} -m reg '[.]php(/|$)'
  ${refuse(403, 'PHP does not run in uploads.')} if ${uses('uploads-php')} { ${PATH} -m sub /wp-content/ } { ${PATH} -m sub /uploads/ } runs_php`;

const REFUSE_USERS = `${refuse(403, 'This site does not list its users.')} if ${uses('user-enumeration')}`;

/** guard.php closes the ways that only WordPress can tell apart. */
const USER_ENUMERATION = `acl seems_signed_in req.fhdr(cookie) -m sub wordpress_logged_in_
  acl seems_signed_in req.fhdr(authorization) -m found
  acl asks_for_users ${PATH} -m sub /wp/v2/users
  acl asks_for_users urlp(rest_route),url_dec -m sub -i /wp/v2/users
  # A browser's preflight carries no credentials.
  ${REFUSE_USERS} !seems_signed_in !METH_OPTIONS asks_for_users
  ${REFUSE_USERS} { ${PATH} -m sub /wp-sitemap-users- }`;

const LOGIN_ATTEMPT_RULES = `# An attempt counts at once, so that many side by side gain nothing. A success takes its own back, as does a post's password.
  # An IPv6 network has endless addresses, so its first 64 bits count as one.
  http-request set-var(txn.network) var(txn.digits) if ${uses('login-attempts')} METH_POST { ${PATH} -m sub /wp-login.php }
  http-request set-var(txn.network) var(txn.network),bytes(0,16) if { var(txn.network) -m found } !{ var(txn.network) -m beg 00000000000000000000FFFF }
  http-request track-sc0 var(txn.site),concat(|,txn.network) table logins if { var(txn.network) -m found }
  http-request set-var(txn.successes) sc_gpc1_rate(0) if { var(txn.network) -m found }
  ${refuse(429, 'Too many failed logins. Please try again later.', ` hdr Retry-After ${LOGIN_MINUTES * 60}`)} if { var(txn.network) -m found } { sc_gpc0_rate(0),sub(txn.successes) ge ${LOGIN_ATTEMPTS} }
  http-request sc-inc-gpc0(0) if { var(txn.network) -m found }
  http-response sc-inc-gpc1(0) if { var(txn.network) -m found } { res.fhdr(set-cookie) -m reg '^(wordpress_logged_in|wp-postpass)_[^=]*=[^;]{20}' }`;

/** A header that the site sends itself is left alone. */
function header(name: string, value: string, condition = ''): string {
  return `http-after-response set-header ${name} ${value} if ${uses('headers')} !{ res.hdr(${name}) -m found }${condition}`;
}

function headerRules({ redirects }: EdgePaths): string {
  return `http-request set-var(txn.upgrade) str(http),concat(@,txn.host),map(${redirects}) if ${uses('headers')} { var(txn.scheme) -m str https }
  ${header('X-Content-Type-Options', 'nosniff')}
  ${header('Referrer-Policy', 'strict-origin-when-cross-origin')}
  # WordPress's embeds exist to be framed.
  ${header('X-Frame-Options', 'SAMEORIGIN', ` !{ res.hdr(x-wp-embed) -m found }`)}
  ${header('Strict-Transport-Security', 'max-age=15552000', ' { var(txn.upgrade) -m beg https: }')}`;
}

export function moduleRules(paths: EdgePaths): string {
  const decode = 'http-request set-var(txn.decoded) path,url_dec,lower if protected';
  return [
    decode,
    XMLRPC,
    UPLOADS_PHP,
    USER_ENUMERATION,
    LOGIN_ATTEMPT_RULES,
    headerRules(paths),
  ].join('\n  ');
}

export const LOGIN_TABLE = `backend logins
  stick-table type string len 120 size 200k expire ${2 * LOGIN_MINUTES}m store gpc0_rate(${LOGIN_MINUTES}m),gpc1_rate(${LOGIN_MINUTES}m)`;
