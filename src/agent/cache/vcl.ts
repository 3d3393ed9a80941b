import { PAGES } from '../pages.ts';
import { REQUEST_SECONDS } from '../php/config.ts';

const LIFETIME = '10m';
const LARGEST_OBJECT = 10 * 1024 * 1024;
const FILE_TYPES = 'css|js|mjs|map|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|otf|mp[34]|webm|pdf';
/** Cookies that only scripts in the browser read. Any other may change what PHP answers. */
const HARMLESS_COOKIES = '_ga[^=]*|_gid|_gcl_[^=]*|_fbp|__utm.|_pk_[^=]*|wordpress_test_cookie';

export function varnishConfig(originSocket: string): string {
  return `vcl 4.1;
import std;
import xkey;

backend origin {
  .path = "${originSocket}";
  .first_byte_timeout = ${REQUEST_SECONDS}s;
  .between_bytes_timeout = ${REQUEST_SECONDS}s;
}

sub vcl_recv {
  if (local.socket == "control") { return (synth(200, "purged=" + xkey.purge(req.http.X-Keys))); }
  # A large file, found out below. Even a pass would hold all of it in memory for a slow visitor.
  if (req.restarts > 0) { return (pipe); }
  if (req.http.X-Mode == "none" || req.http.Authorization) { return (pass); }
  if (req.method != "GET" && req.method != "HEAD") { return (pass); }

  unset req.http.X-Personal;
  if (regsuball(req.http.Cookie, "(^|;)\\s*(${HARMLESS_COOKIES})=[^;]*", "") ~ "[^; ]") {
    set req.http.X-Personal = "1";
  }
  if (req.url !~ "(?i)^[^?]*\\.(${FILE_TYPES})(\\?|$)") {
    if (req.http.X-Mode != "all" || req.http.X-Personal) { return (pass); }
    if (req.url ~ "^[^?]*/wp-(admin|login\\.php|cron\\.php)") { return (pass); }
  }
  return (hash);
}

sub vcl_hash {
  hash_data(req.http.X-Site);
  hash_data(req.http.X-Forwarded-Proto);
}

sub vcl_hit {
  # PHP may answer under a file's name, and then a signed-in visitor must not get the shared copy.
  if (obj.http.X-Dynamic && req.http.X-Personal) { return (pass); }
}

sub vcl_backend_response {
  set beresp.http.xkey = bereq.http.X-Site;
  if (!beresp.http.X-Dynamic && std.integer(beresp.http.Content-Length, 0) > ${LARGEST_OBJECT}) {
    return (error(599));
  }
  if (beresp.http.Content-Type ~ "^text/(?!event-stream)|json|javascript|xml" && beresp.status != 206) {
    set beresp.do_gzip = true;
  }
  if (beresp.http.X-Dynamic) {
    if (bereq.http.X-Mode != "all" || bereq.http.X-Personal) { call vcl_beresp_hitmiss; }
  }
  if (beresp.status != 200 && beresp.status != 301) { call vcl_beresp_hitmiss; }
  if (!beresp.http.Cache-Control && !beresp.http.Expires) { set beresp.ttl = ${LIFETIME}; }
  # The built-in rules follow: nothing that sets a cookie or says private is stored.
}

sub vcl_backend_error {
  set beresp.ttl = 0s;
  set beresp.uncacheable = true;
  set beresp.http.Content-Type = "text/html; charset=utf-8";
  set beresp.body = """${PAGES.unavailable}""";
  return (deliver);
}

sub vcl_deliver {
  if (resp.status == 599 && !resp.http.X-Dynamic) { return (restart); }
  if (obj.uncacheable) { set resp.http.X-Cache = "BYPASS"; }
  elsif (obj.hits > 0) { set resp.http.X-Cache = "HIT"; }
  else { set resp.http.X-Cache = "MISS"; }
  unset resp.http.xkey;
  unset resp.http.X-Dynamic;
  unset resp.http.X-Varnish;
  unset resp.http.Via;
}
`;
}
