import type { SiteSpec } from '../../host/specs.ts';

/** A site's entry in the edge's map of guards. */
export function guardEntry({ onHold }: SiteSpec): string {
  return onHold ? 'held' : '-';
}

export function guardRules(map: string): string {
  return `http-request set-var(txn.guards) var(txn.site),map(${map},-)
  # Here as well as in PHP, where a site's .user.ini can displace our script.
  http-request return status 200 content-type text/plain string "This site is on hold, so its cron does not run." hdr Cache-Control no-store if { var(txn.guards) -m beg held } { path,url_dec -m sub /wp-cron.php }`;
}
