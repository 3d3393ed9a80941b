import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { layoutOf } from '../../src/agent/layout.ts';
import { runFolderOf } from '../../src/platform/folders.ts';
import { api } from '../../src/core/api/registry.ts';
import { run } from '../support/commands.ts';
import { makeCertificate } from '../support/pem.ts';
import { visit } from '../support/visit.ts';
import { INSECURE, OtherNginx, serverBlock } from './other-nginx.ts';
import { atLeast, median, withPlatform } from './timing.ts';

const ROUNDS = 5;
const LOAD = ['-t1', '-c32', '-d4s'];
const GZIP = { 'accept-encoding': 'gzip' };

async function requestsPerSecond({ port, path, host }) {
  const headers = ['-H', `Host: ${host}`, '-H', 'Accept-Encoding: gzip'];
  const { stdout } = await run('wrk', [...LOAD, ...headers, `https://127.0.0.1:${port}${path}`]);
  assert.doesNotMatch(stdout, /Non-2xx|Socket errors/, stdout);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)[1]);
}

/** Its cache is filled by the same site's PHP, so all three serve the same page. */
function baselines(platform, site, nginx, { hostname, host }) {
  const socket = join(
    layoutOf({ dataFolder: platform.data, runFolder: runFolderOf(platform.data) }).phpSockets,
    `${site.id}.sock`,
  );
  const locations = `
    location = / {
      gzip on;
      gzip_comp_level 1;
      fastcgi_cache pages;
      fastcgi_cache_key $scheme$host$request_uri;
      fastcgi_cache_valid 200 1h;
      include /etc/nginx/fastcgi_params;
      fastcgi_param HTTP_HOST ${host};
      fastcgi_param SCRIPT_FILENAME ${site.webRoot}/index.php;
      fastcgi_pass unix:${socket};
    }
    location = /page.html { root ${nginx.folder}; gzip_static on; }`;
  const certificate = makeCertificate(nginx.folder, { names: [hostname] });
  return `fastcgi_cache_path cache keys_zone=pages:1m;
    ${serverBlock(nginx, hostname, certificate, locations)}`;
}

export function cachedPage() {
  return withPlatform({}, async (platform) => {
    const site = await platform.createSite({ wordpress: true });
    await platform.admin.client.call(api.sites.update, { siteId: site.id, cacheMode: 'all' });
    const url = new URL(platform.address(new URL(site.internalUrl).hostname, 'https'));
    const options = { ...INSECURE, headers: GZIP };
    await visit(url, options);
    const page = await visit(url, options);
    assert.deepEqual([page.status, page.cache], [200, 'HIT']);

    const nginx = await OtherNginx.within(platform.folder);
    writeFileSync(join(nginx.folder, 'page.html.gz'), page.bytes);
    nginx.configure(baselines(platform, site, nginx, url));
    await nginx.start();
    try {
      const targets = [
        [url.port, '/'],
        [nginx.port, '/'],
        [nginx.port, '/page.html'],
      ];
      for (const [, path] of targets.slice(1)) {
        const { bytes } = await nginx.visit(url.hostname, path, { headers: GZIP });
        assert.equal(`${gunzipSync(bytes)}`, `${gunzipSync(page.bytes)}`);
      }
      const rates = targets.map(() => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const [at, [port, path]] of targets.entries())
          rates[at].push(await requestsPerSecond({ port, path, host: url.host }));
      }
      const [ours, fastcgi, file] = rates.map(median);
      return [
        atLeast('cached pages a second, to fastcgi_cache', ours, fastcgi, 2),
        atLeast('cached pages a second, to a gzipped file', ours, file, 0.5),
      ];
    } finally {
      await nginx.stop();
    }
  });
}
