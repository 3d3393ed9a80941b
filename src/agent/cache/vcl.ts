import { TRACKING_PARAMETERS } from '../../core/rules/cache.ts';
import { MANY_TAGS } from '../../host/specs.ts';
import { PAGES } from '../pages.ts';
import { REQUEST_SECONDS } from '../php/config.ts';

const LIFETIMES = {
  usual: '10m',
  cdnFile: '7d',
  /* WordPress's nonces last for twelve hours. */ cdnPage: '4h',
  stale: '1d',
};
const LARGEST_OBJECT = 10 * 1024 * 1024;
const FILE_TYPES = 'css|js|mjs|map|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|otf|mp[34]|webm|pdf';

/** Cookies that only scripts in the browser read. Any other may change what PHP answers. */
const HARMLESS_COOKIES = [
  '(_ga[ct]?_|_gcl_|_dc_gtm|_pk_|_hj[A-Z]|ajs_|sbjs_)[^=;]*',
  '_gat?|_gid|__utm.|_fb[pc]|_hjid|_cl[cs]k|_uet[sv]id|_ttp|_pin_unauth|__hs(tc|sc|src)|hubspotutk',
  'tk_ai|__cf_bm|cf_clearance|wordpress_test_cookie',
].join('|');

const PERSONAL_PATHS =
  '/(wp-admin|wp-json|cart|basket|checkout|my-account|account)([/?]|$)|/(wp-login|wp-cron|wp-signup|wp-activate|xmlrpc)\\.php';
const PERSONAL_PARAMETERS = 'add-to-cart|wc-ajax|wc-api|rest_route|preview|_wpnonce';

const SITE_ID = 'regsub(bereq.http.X-Site, ".*_", "")';
/** Changes with each of the site's purges. */
const LAST_PURGE = `"#" + var.global_get(${SITE_ID})`;

const RECEIVE = `sub vcl_recv {
  if (local.socket == "control") {
    if (req.http.X-Id) { var.global_set(req.http.X-Id, req.xid); }
    if (req.http.X-Ban && !std.ban(req.http.X-Ban)) { return (synth(400, std.ban_error())); }
    return (synth(200, "purged=" + xkey.purge(req.http.X-Keys)));
  }
  if (req.restarts > 0) {
    # A large file. Even a pass would hold all of it in memory for a slow visitor.
    if (req.http.X-Again == "large") { return (pipe); }
    if (req.http.X-Again == "tracked") { return (pass); }
    set req.grace = ${LIFETIMES.stale};
    return (hash);
  }
  unset req.http.X-Again;
  unset req.http.X-Personal;
  unset req.http.X-Tracked;
  unset req.http.X-Shared;
  if (req.http.X-Mode == "none" || req.http.Authorization) { return (pass); }
  if (req.method != "GET" && req.method != "HEAD") { return (pass); }

  std.collect(req.http.Cookie, "; ");
  if (req.http.Cookie && regsuball(req.http.Cookie, "(^|;)\\s*(${HARMLESS_COOKIES})=[^;]*", "") ~ "[^; ]") {
    set req.http.X-Personal = "1";
  }
  if (req.url !~ "(?i)^[^?]*\\.(${FILE_TYPES})(\\?|$)") {
    if (req.http.X-Mode != "all" || req.http.X-Personal) { return (pass); }
    if (req.url ~ "(?i)^[^?]*(${PERSONAL_PATHS})|[?&](${PERSONAL_PARAMETERS})=") { return (pass); }
  }

  # PHP must not see what sets one visitor apart, since its answer goes to all.
  if (!req.http.X-Personal) { unset req.http.Cookie; }
  if (req.url ~ "[?&](${TRACKING_PARAMETERS})=") {
    set req.http.X-Tracked = req.url;
    set req.url = regsub(regsuball(req.url, "(?<=[?&])(${TRACKING_PARAMETERS})=[^&]*&?", ""), "[?&]$", "");
  }
  set req.http.X-Shared = "1";
  set req.grace = 10s;
  return (hash);
}

sub pass_as_asked {
  if (req.http.X-Tracked) { set req.url = req.http.X-Tracked; }
  unset req.http.X-Shared;
}

sub vcl_hash {
  hash_data(req.http.X-Site);
  hash_data(req.http.X-Forwarded-Proto);
}

sub vcl_hit {
  # PHP may answer under a file's name, and then a signed-in visitor must not get the shared copy.
  if (obj.http.X-Dynamic && req.http.X-Personal) { return (pass); }
}

sub vcl_miss {
  if (req.http.X-Again == "stale") { return (synth(503)); }
}

sub vcl_pass { call pass_as_asked; }

sub vcl_backend_fetch {
  unset bereq.http.X-Tracked;
  if (!bereq.uncacheable) {
    var.set("purge", ${LAST_PURGE});
    # A 304 would be merged with the stored headers, whose tags have become keys already.
    unset bereq.http.If-None-Match;
    unset bereq.http.If-Modified-Since;
  }
}`;

const STORE = `sub set_keys {
  std.collect(beresp.http.Cache-Tag, ",");
  std.collect(beresp.http.X-Acd-Cache-Tag, ",");
  set beresp.http.X-Id = ${SITE_ID};
  set beresp.http.X-Host = regsub(std.tolower(bereq.http.Host), "\\.?(:[0-9]+)?$", "");
  set beresp.http.X-Place = beresp.http.X-Host + regsuball(bereq.url, ",", "%2C");
  set beresp.http.Cache-Tag = regsuball(std.tolower(beresp.http.Cache-Tag + "," + beresp.http.X-Acd-Cache-Tag), "\\s", "");
  set beresp.http.Cache-Tag = regsuball(beresp.http.Cache-Tag, ",*([^,]+),*", beresp.http.X-Id + ":t:\\1,");
  set beresp.http.xkey = beresp.http.X-Id + " " + beresp.http.X-Id + ":h:" + beresp.http.X-Host + " " + beresp.http.X-Id + ":u:" + beresp.http.X-Place + " " + regsuball(beresp.http.Cache-Tag, ",", " ");
  unset beresp.http.X-Host;
}

sub set_lifetime {
  set beresp.grace = ${LIFETIMES.stale};
  if (bereq.http.X-Cdn && beresp.http.CDN-Cache-Control) {
    if (beresp.http.CDN-Cache-Control ~ "(?i)no-cache|no-store|private") { call vcl_beresp_hitmiss; }
    if (beresp.http.CDN-Cache-Control ~ "(?i)max-?age=[0-9]") {
      set beresp.ttl = std.duration(regsub(beresp.http.CDN-Cache-Control, "(?i).*max-?age=([0-9]{1,9}).*", "\\1s"), 0s);
      return;
    }
  }
  if (beresp.http.Cache-Control ~ "(?i)no-cache|no-store") { call vcl_beresp_hitmiss; }
  if (beresp.http.Cache-Control ~ "(?i)max-?age=" || beresp.http.Expires) { return; }
  if (!bereq.http.X-Cdn) { set beresp.ttl = ${LIFETIMES.usual}; }
  elsif (beresp.http.X-Dynamic) { set beresp.ttl = ${LIFETIMES.cdnPage}; }
  else { set beresp.ttl = ${LIFETIMES.cdnFile}; }
}

sub vcl_backend_response {
  # nginx answered in PHP's place. A stored error would take the place of the stale copy.
  if (beresp.http.X-Dynamic == "0") {
    if (beresp.status >= 500 && bereq.http.X-Shared) { return (abandon); }
    unset beresp.http.X-Dynamic;
  }
  if (!beresp.http.X-Dynamic && std.integer(beresp.http.Content-Length, 0) > ${LARGEST_OBJECT}) {
    return (error(599));
  }
  if (beresp.http.Content-Type ~ "^text/(?!event-stream)|json|javascript|xml" && beresp.status != 206) {
    set beresp.do_gzip = true;
  }
  if (bereq.uncacheable) { return (deliver); }
  call set_keys;
  # A purge finds only what is stored, and this may have been built from what it was meant to end.
  if (var.get("purge") != ${LAST_PURGE}) { call vcl_beresp_hitmiss; }
  std.collect(beresp.http.Cache-Control, ",");
  if (beresp.http.X-Dynamic && (bereq.http.X-Mode != "all" || bereq.http.X-Personal)) { call vcl_beresp_hitmiss; }
  if (beresp.status != 200 && beresp.status != 301) { call vcl_beresp_hitmiss; }
  if (beresp.http.Set-Cookie || beresp.http.Cache-Control ~ "(?i)private" || beresp.http.Vary == "*") { call vcl_beresp_hitmiss; }
  call set_lifetime;
  if (beresp.ttl <= 0s) { call vcl_beresp_hitmiss; }
  return (deliver);
}

sub vcl_backend_error {
  if (beresp.status != 599) { return (abandon); }
  set beresp.ttl = 0s;
  set beresp.uncacheable = true;
  return (deliver);
}`;

const DELIVER = `sub vcl_synth {
  if (resp.status != 503) { return (deliver); }
  if (req.http.X-Shared && req.restarts == 0) {
    set req.http.X-Again = "stale";
    return (restart);
  }
  set resp.http.Content-Type = "text/html; charset=utf-8";
  set resp.http.Cache-Control = "no-store";
  set resp.body = """${PAGES.unavailable}""";
  return (deliver);
}

sub vcl_deliver {
  if (resp.status == 599 && !resp.http.X-Dynamic) {
    set req.http.X-Again = "large";
    return (restart);
  }
  # A redirect must carry the campaign's parameters on to the page that counts them.
  if (req.http.X-Tracked && req.http.X-Shared && resp.http.Location && req.restarts == 0) {
    if (!obj.uncacheable) {
      set req.http.X-Again = "tracked";
      return (restart);
    }
    # This one is not asked for twice, since its link may work once. A query may be signed.
    if (resp.http.Location !~ "[?#]") {
      set req.http.X-Tracked = regsuball(regsub(req.http.X-Tracked, "^[^?]*\\?", "&"), "&(?!(${TRACKING_PARAMETERS})=)[^&]*", "");
      set resp.http.Location = resp.http.Location + regsub(req.http.X-Tracked, "^&", "?");
    }
  }
  if (obj.uncacheable) { set resp.http.X-Cache = "BYPASS"; }
  elsif (obj.hits > 0) { set resp.http.X-Cache = "HIT"; }
  else { set resp.http.X-Cache = "MISS"; }

  if (req.http.X-Cdn != "cloudflare" || obj.uncacheable) { unset resp.http.Cache-Tag; }
  elsif (resp.http.Cache-Tag ~ "^.{6000}") { set resp.http.Cache-Tag = resp.http.X-Id + ":${MANY_TAGS}"; }
  if (req.http.X-Cdn == "cloudflare" && obj.uncacheable) { set resp.http.CDN-Cache-Control = "no-store"; }
  # The edge counts what is left as a request that ran PHP.
  if (obj.hits > 0) { unset resp.http.X-Dynamic; }
  unset resp.http.xkey;
  unset resp.http.X-Id;
  unset resp.http.X-Place;
  unset resp.http.X-Acd-Cache-Tag;
  unset resp.http.X-Varnish;
  unset resp.http.Via;
}`;

export function varnishConfig(originSocket: string): string {
  return `vcl 4.1;
import std;
import var;
import xkey;

backend origin {
  .path = "${originSocket}";
  .first_byte_timeout = ${REQUEST_SECONDS}s;
  .between_bytes_timeout = ${REQUEST_SECONDS}s;
}

${[RECEIVE, STORE, DELIVER].join('\n\n')}
`;
}
