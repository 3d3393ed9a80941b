import { FIREWALL_LIMITS } from '../../core/rules/firewall.ts';
import { PAGES } from '../pages.ts';
import { REQUEST_SECONDS } from '../php/config.ts';
import { bindPath } from '../processes/handover.ts';
import { HEADERS, nginxVariable } from './headers.ts';
import { NGINX_MODULE } from './rule-set.ts';

export const SOCKETS = {
  entry: 'entry.sock',
  status: 'status.sock',
  inspected: 'inspected.sock',
} as const;

/** A location that sets any header inherits none. */
function passOn(upstream: string, headers: Readonly<Record<string, string>> = {}): string {
  const lines = Object.entries({ Host: '$http_host', ...headers }).map(
    ([name, value]) => `proxy_set_header ${name} ${value};`,
  );
  return [...lines, `proxy_pass http://${upstream}$request_uri;`].join('\n      ');
}

const NO_BODY = { 'Content-Length': '0' };

/**
 * A proxy that has each request judged, and hands it back to the edge with the verdict. The rules
 * are in a server of their own, so they never hold a response or wait for a slow visitor.
 */
export function firewallConfig(): string {
  const mode = nginxVariable(HEADERS.mode);
  return `load_module ${NGINX_MODULE};
daemon off;
pid /tmp/nginx.pid;
# Lesser messages quote the request, whose query may hold a secret.
error_log stderr alert;
worker_processes auto;
events { worker_connections 8192; }
http {
  access_log off;
  server_tokens off;
  keepalive_timeout 0;
  absolute_redirect off;
  # Or a visitor's X_Firewall_Mode would fill the same variable as the edge's header.
  underscores_in_headers off;
  large_client_header_buffers 4 16k;
  client_max_body_size 0;
  client_body_buffer_size 64k;
  client_body_temp_path /tmp/body;
  fastcgi_temp_path /tmp/fastcgi;
  proxy_temp_path /tmp/proxy;
  scgi_temp_path /tmp/scgi;
  uwsgi_temp_path /tmp/uwsgi;

  proxy_http_version 1.1;
  proxy_buffering off;
  proxy_buffer_size 32k;
  proxy_buffers 4 32k;
  proxy_redirect off;
  proxy_next_upstream off;
  proxy_read_timeout ${REQUEST_SECONDS + 10}s;
  proxy_pass_header Date;
  proxy_pass_header Server;
  proxy_ignore_headers X-Accel-Redirect X-Accel-Limit-Rate X-Accel-Buffering X-Accel-Charset;
  recursive_error_pages on;

  upstream entry { server unix:/run/firewall/${SOCKETS.entry}; }
  upstream judge { server unix:/tmp/judge.sock; }
  upstream edge { server unix:/run/edge/${SOCKETS.inspected}; }

  map ${mode}:$upstream_http_location $is_refused { ~^block:/_ 1; }
  # A body of unknown length may turn out too large, and log only must refuse nothing.
  map ${nginxVariable(HEADERS.large)}:${mode}:$http_transfer_encoding $unread { ~^1 large; ~:log:. unknown; }

  server {
    listen unix:/run/firewall/${bindPath(SOCKETS.entry)} backlog=4096;

    # An error page is nginx's way to go on to a named location, with the request unchanged.
    location / {
      error_page 418 = @read;
      error_page 419 = @unread;
      if ($unread) { return 419; }
      return 418;
    }
    location @read {
      client_max_body_size ${FIREWALL_LIMITS.bodyMegabytes}m;
      proxy_intercept_errors on;
      error_page 302 500 502 504 = @judged;
      ${passOn('judge')}
    }
    location @judged {
      set $verdict $upstream_http_location;
      error_page 418 = @refused;
      if ($is_refused) { return 418; }
      ${passOn('edge', { [HEADERS.verdict]: '$verdict' })}
    }
    # The edge records it and answers at once, which would break off the sending of a body.
    location @refused {
      proxy_pass_request_body off;
      ${passOn('edge', { [HEADERS.verdict]: '$verdict', ...NO_BODY })}
    }

    # The rest of the request is judged alone, and the body is then streamed.
    location @unread {
      auth_request /.without-body;
      error_page 403 @denied;
      proxy_request_buffering off;
      ${passOn('edge', { [HEADERS.verdict]: '/' })}
    }
    location = /.without-body {
      internal;
      proxy_method $request_method;
      proxy_pass_request_body off;
      ${passOn('entry', { [HEADERS.unread]: '$unread', [HEADERS.large]: '""', ...NO_BODY })}
    }
    location @denied {
      default_type text/html;
      add_header Cache-Control no-store always;
      return 403 '${PAGES.firewall}';
    }
  }

  server {
    listen unix:/tmp/judge.sock backlog=4096;
    modsecurity on;
    modsecurity_rules_file /etc/nginx/rules.conf;
    location / { try_files /none =500; }
  }

  server {
    listen unix:/run/firewall/${bindPath(SOCKETS.status)};
    location / { stub_status; }
  }
}
`;
}
