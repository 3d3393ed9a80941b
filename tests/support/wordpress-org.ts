import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** Stands in for wordpress.org: its version check, and a release's archive, MD5 and checksums. */
export async function wordpressOrg(version, archive, checksums = false) {
  const path = `/release/wordpress-${version}.zip`;
  const service = { downloads: 0, md5: createHash('md5').update(archive).digest('hex') };
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, service.url);
    if (pathname === '/core/version-check/1.7/') {
      const offer = {
        response: 'upgrade',
        locale: 'en_US',
        php_version: '7.2.24',
        current: version,
      };
      return response.end(
        JSON.stringify({ offers: [{ ...offer, version, download: service.url + path }] }),
      );
    }
    if (pathname === '/core/checksums/1.0/') {
      const isKnown = searchParams.get('version') === version;
      return response.end(JSON.stringify({ checksums: isKnown && checksums }));
    }
    if (pathname === `${path}.md5`) return response.end(service.md5);
    if (pathname !== path) return response.writeHead(404).end();
    service.downloads++;
    response.end(archive);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  service.url = `http://127.0.0.1:${server.address().port}`;
  service.archiveUrl = service.url + path;
  service.stop = () => server.close().closeAllConnections();
  onTestFinished(service.stop);
  return service;
}
