import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

const md5Of = (bytes) => createHash('md5').update(bytes).digest('hex');

/** Stands in for wordpress.org: its version and update checks, the archives, and their MD5s and checksums. */
class WordpressOrg {
  downloads = 0;
  /** By `type slug`, and for WordPress itself by `core version`. */
  releases = new Map();
  server = createServer((request, response) => this.answer(request, response));

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
  }

  stop = () => this.server.close().closeAllConnections();

  /** `more` may hold the `php` that it needs, or its `checksums`. */
  publish(type, slug, version, archive, more = {}) {
    const path =
      type === 'core' ? `/release/wordpress-${version}.zip` : `/${type}/${slug}.${version}.zip`;
    const release = { type, slug, version, archive, path, php: '7.2.24', ...more };
    this.releases.set(`${type} ${type === 'core' ? version : slug}`, release);
    return release;
  }

  coreOffers() {
    return [...this.releases.values()]
      .filter(({ type }) => type === 'core')
      .reverse()
      .map(({ version, path, php }) => ({
        response: 'upgrade',
        locale: 'en_US',
        php_version: php,
        current: version,
        version,
        download: this.url + path,
      }));
  }

  updates(type, form) {
    const installed = JSON.parse(form.get(`${type}s`))[`${type}s`];
    const [newer, same] = [{}, {}];
    for (const [key, { Version }] of Object.entries(installed)) {
      const release = this.releases.get(`${type} ${key.replace(/\/.*|\.php$/, '')}`);
      if (!release) continue;
      const { slug, version, path, php } = release;
      (version === Version ? same : newer)[key] = {
        slug,
        new_version: version,
        package: this.url + path,
        requires_php: php,
      };
    }
    const asPhpWrites = (map) => (Object.keys(map).length > 0 ? map : []);
    return { [`${type}s`]: asPhpWrites(newer), no_update: asPhpWrites(same), translations: [] };
  }

  async answer(request, response) {
    const { pathname, searchParams } = new URL(request.url, this.url);
    if (pathname === '/core/checksums/1.0/') {
      const { checksums = false } = this.releases.get(`core ${searchParams.get('version')}`) ?? {};
      return response.end(JSON.stringify({ checksums }));
    }
    if (pathname === '/core/version-check/1.7/')
      return response.end(JSON.stringify({ offers: this.coreOffers() }));
    const [, type] = /^\/(plugin|theme)s\/update-check\/1\.1\/$/.exec(pathname) ?? [];
    if (type)
      return response.end(
        JSON.stringify(this.updates(type, new URLSearchParams(await text(request)))),
      );
    const release = [...this.releases.values()].find(
      ({ path }) => pathname.replace(/\.md5$/, '') === path,
    );
    if (!release) return response.writeHead(404).end();
    if (pathname.endsWith('.md5')) return response.end(this.md5 ?? md5Of(release.archive));
    this.downloads++;
    response.end(release.archive);
  }
}

/** For one test, with one release of WordPress. */
export async function wordpressOrg(version, archive, checksums = false) {
  const service = new WordpressOrg();
  await service.start();
  service.archiveUrl =
    service.url + service.publish('core', 'wordpress', version, archive, { checksums }).path;
  onTestFinished(service.stop);
  return service;
}

/** For a whole file. Call it before the platform's hook, which then finds the address in `env`. */
export function useWordpressOrg(env) {
  const service = new WordpressOrg();
  beforeAll(async () => {
    await service.start();
    env.PANEL_WORDPRESS_API = service.url;
  });
  afterAll(service.stop);
  return service;
}
