import { LEAVES_PATH, OWN_CHALLENGE, PRIVATE_RANGES } from '../../core/rules/block-lists.ts';
import type { EdgePaths } from '../edge/config.ts';
import type { Machine } from '../machine.ts';

/** The edge's rules for a site's own IP blocks and country lists. They come before the cache. */
export function listRules({ settings }: Machine, paths: EdgePaths): string {
  const own = [...PRIVATE_RANGES, settings.publicIp, settings.publicIpv6].filter(Boolean);
  const refuse = `http-request return status 403 content-type text/html file ${paths.blocked} hdr Cache-Control no-store`;
  return `http-request set-var(txn.uses) var(txn.site),map(${paths.protections}) unless { var(txn.probe) -m found }
  acl protected var(txn.uses) -m found
  # The address as 32 hex digits, with IPv4 in its place within IPv6.
  http-request set-var(txn.digits) src,hex if protected
  http-request set-var(txn.digits) str(00000000000000000000FFFF),concat(,txn.digits) if { var(txn.digits) -m len 8 }

  acl has_lists var(txn.uses) -m sub :lists:
  acl leaves_path path -m reg -i '${LEAVES_PATH}'
  http-request set-var(txn.path) path if has_lists
  http-request set-var(txn.asked) pathq if has_lists
  acl exempt var(txn.site),concat(|,txn.path,/),map_beg(${paths.exemptPaths}) -m found
  acl exempt var(txn.site),concat(?,txn.asked,|),map(${paths.exemptPaths}) -m found
  # No form may be sent to a challenge, since WordPress answers one at any address.
  acl challenge pathq -m reg '${OWN_CHALLENGE}'
  http-request set-var(txn.checked) bool(1) if has_lists !exempt !challenge || has_lists !exempt !METH_GET || has_lists leaves_path
  ${refuse} if { var(txn.checked) -m found } { var(txn.site),concat(|,txn.digits),map_beg(${paths.siteBlocks}) -m found }

  http-request set-var(txn.reached) dst if has_lists
  http-request set-var(txn.visitor) src if has_lists
  acl is_own src ${own.join(' ')}
  acl is_own var(txn.visitor),strcmp(txn.reached) eq 0
  http-request set-var(txn.list) var(txn.site),concat(|,txn.host),map(${paths.countryLists}) if { var(txn.checked) -m found } !is_own
  http-request set-var(txn.country) src,map_ip(${paths.countries},-) if { var(txn.list) -m found }
  acl is_listed var(txn.site),concat(|,txn.host),concat(|,txn.country),map(${paths.countryLists}) -m found
  ${refuse} if { var(txn.list) -m str block } is_listed || { var(txn.list) -m str allow } !is_listed
  # A cache in front of us would give a page to those who are blocked.
  http-response set-header CDN-Cache-Control no-store if has_lists { res.fhdr(content-type) -m beg -i text/html }`;
}
