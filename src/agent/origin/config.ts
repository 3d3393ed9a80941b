import { LARGEST_UPLOAD } from '../../core/rules/php.ts';
import { SITES_ROOT } from '../../core/rules/site-paths.ts';
import { SIGN_IN_PATH } from '../../host/going-live.ts';
import { SIGN_IN_SCRIPT } from '../going-live/sign-in-script.ts';
import { PAGES } from '../pages.ts';
import { REQUEST_SECONDS } from '../php/config.ts';
import { bindPath } from '../processes/handover.ts';
import { AGENT_WAIT_SECONDS } from '../relays.ts';

const FASTCGI_PARAMS = {
  SCRIPT_FILENAME: '$script_file',
  SCRIPT_NAME: '$fastcgi_script_name',
  PATH_INFO: '$path_info if_not_empty',
  DOCUMENT_ROOT: '$realpath_root',
  DOCUMENT_URI: '$document_uri',
  REQUEST_URI: '$request_uri',
  REQUEST_METHOD: '$request_method',
  QUERY_STRING: '$query_string',
  CONTENT_TYPE: '$content_type',
  CONTENT_LENGTH: '$content_length',
  GATEWAY_INTERFACE: 'CGI/1.1',
  REDIRECT_STATUS: '200',
  SERVER_PROTOCOL: '$server_protocol',
  SERVER_SOFTWARE: 'nginx',
  SERVER_NAME: '$host',
  // What the edge saw, since nginx itself only ever talks to a unix socket.
  SERVER_PORT: '$http_x_forwarded_port',
  REQUEST_SCHEME: '$http_x_forwarded_proto',
  HTTPS: '$visitor_https if_not_empty',
  REMOTE_ADDR: '$http_x_real_ip',
  // An empty value keeps a header from PHP. A Proxy header would become HTTP_PROXY.
  HTTP_PROXY: '"" if_not_empty',
  HTTP_X_SITE: '"" if_not_empty',
  HTTP_X_MODE: '"" if_not_empty',
  HTTP_X_SHARED: '"" if_not_empty',
};

export const PROBE_PATH = '/.panel-probe';

const TO_PHP = `fastcgi_split_path_info ^(.+?\\.php)(/.*)?$;
      add_header X-Dynamic $php_answered always;
      fastcgi_pass unix:/run/php/$site_id.sock;`;

/** One server for all sites: the edge names the site in X-Site, so adding one reloads nothing. */
export function nginxConfig(): string {
  const params = Object.entries(FASTCGI_PARAMS).map(([name, v]) => `fastcgi_param ${name} ${v};`);
  return `daemon off;
pid /tmp/nginx.pid;
error_log stderr;
worker_processes auto;
events { worker_connections 4096; }
http {
  include mime.types;
  default_type application/octet-stream;
  access_log off;
  log_not_found off;
  server_tokens off;
  sendfile on;
  keepalive_timeout 0;
  absolute_redirect off;
  client_max_body_size ${LARGEST_UPLOAD}m;
  large_client_header_buffers 4 16k;
  client_body_temp_path /tmp/body;
  fastcgi_temp_path /tmp/fastcgi;
  proxy_temp_path /tmp/proxy;
  scgi_temp_path /tmp/scgi;
  uwsgi_temp_path /tmp/uwsgi;

  map $http_x_site $site_key { "~^[a-z]+_\\d+/[a-z]+_\\d+$" $http_x_site; }
  map $site_key $site_id { "~_(?<digits>\\d+)$" $digits; }
  map $upstream_header_time $php_answered { "~\\d$" 1; default 0; }
  map $uri $script_file {
    # The real path, so that a request stays in one release when an atomic deploy moves the link.
    default $realpath_root$fastcgi_script_name;
    ${SIGN_IN_PATH} ${SIGN_IN_SCRIPT};
  }
  map $http_x_forwarded_proto $visitor_https { https on; }

  # While the agent is away, the relay holds the request. It stands twice, since the agent that it
  # reaches may be stopped in its turn.
  upstream wake {
    server unix:/run/wake/wake.sock max_fails=0;
    server unix:/run/origin/wake.sock max_fails=0 backup;
    server unix:/run/origin/wake.sock max_fails=0 backup;
  }

  server {
    listen unix:${bindPath('/run/origin/origin.sock')};
    if ($site_key = "") { return 404; }
    if (-f /etc/nginx/maintenance/$site_id) { rewrite ^ /.maintenance last; }
    root ${SITES_ROOT}/$site_key/site/public;
    index index.php index.html;
    # Counted from the site's folder: from the web root, a linked "public" would leak.
    disable_symlinks if_not_owner from=${SITES_ROOT}/$site_key;

    ${params.join('\n    ')}
    fastcgi_next_upstream off;
    fastcgi_ignore_headers X-Accel-Redirect;
    fastcgi_read_timeout ${REQUEST_SECONDS}s;
    fastcgi_buffer_size 64k;
    fastcgi_buffers 8 64k;
    fastcgi_busy_buffers_size 128k;
    fastcgi_max_temp_file_size 0;

    location = / { error_page 403 404 =200 /.placeholder; }
    location / { try_files $uri $uri/ /index.php$is_args$args; }
    location ~ /\\.(?!well-known/) { return 404; }
    location ~ \\.php(/|$) {
      # try_files empties $fastcgi_path_info.
      set $path_info $fastcgi_path_info;
      try_files $fastcgi_script_name =404;
      error_page 502 = @wake;
      ${TO_PHP}
    }
    location = ${SIGN_IN_PATH} {
      set $path_info "";
      error_page 502 = @wake;
      ${TO_PHP}
    }
    location @wake {
      # Only a request that PHP never saw may be sent again, or a POST could run twice.
      if ($upstream_bytes_sent != 0) { return 502; }
      auth_request /.wake;
      ${TO_PHP}
    }
    location = /.wake {
      internal;
      proxy_pass_request_body off;
      proxy_pass_request_headers off;
      proxy_set_header Content-Length "";
      proxy_set_header X-Wake $site_id;
      proxy_read_timeout ${AGENT_WAIT_SECONDS}s;
      proxy_next_upstream error;
      proxy_pass http://wake/;
    }
    # Says whether the site could be served, and wakes no PHP.
    location = ${PROBE_PATH} {
      if (!-d $document_root) { return 503; }
      return 204;
    }
    location = /.maintenance {
      internal;
      default_type text/html;
      add_header Cache-Control no-store always;
      add_header Retry-After 60 always;
      return 503 '${PAGES.maintenance}';
    }
    location = /.placeholder {
      internal;
      disable_symlinks off;
      default_type text/html;
      add_header Cache-Control no-store;
      alias /etc/nginx/placeholder.html;
    }
  }
}
`;
}
