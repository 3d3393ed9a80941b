import { randomUUID } from 'node:crypto';
import { api } from '../../../src/core/api/registry.ts';
import { listAll } from '../../../src/core/client/paging.ts';
import { backUp, versionedSite } from '../../support/backups.ts';
import { giveAddons } from '../../support/security.ts';
import { asAdmin } from '../../support/staff.ts';
import { visit } from '../../support/visit.ts';

/** Says what a site's PHP sees. Given a login, it also tries that. */
export const PAGE = `<?php
function rowOf($user, $password, $query) {
  try { return (new mysqli('localhost', $user, $password, $user))->query($query)->fetch_column(); }
  catch (mysqli_sql_exception) { return null; }
}
$own = @parse_ini_file('/etc/panel/my.cnf');
echo json_encode([
  'limits' => ini_get('memory_limit') . ' ' . ini_get('upload_max_filesize'),
  'variable' => getenv('COLOUR'),
  'files' => file_get_contents(__DIR__ . '/version.txt'),
  'table' => rowOf($own['user'] ?? '', $own['password'] ?? '', 'SELECT name FROM version'),
  'getsIn' => isset($_GET['user']) && rowOf($_GET['user'], $_GET['password'], 'SELECT 1'),
]);`;

/** One site that is deployed to, and one that a third is copied over and a backup put back in. */
export async function setScene(platform) {
  const { client } = platform.admin;
  const call = asAdmin(platform);
  const [deployed, overwritten, source] = await Promise.all([
    platform.createSite({ files: { 'version.txt': 'none' } }),
    versionedSite(platform, 'restored'),
    versionedSite(platform, 'copied'),
  ]);
  const sites = [deployed, overwritten];
  for (const site of [...sites, source]) await platform.writeFile(site, 'index.php', PAGE);
  for (const site of sites) {
    const siteId = site.id;
    await call(api.sites.update, { siteId, sshAccess: 'keys' });
    site.domain = await call(api.domains.create, { siteId, name: `kept.site-${siteId}.com` });
  }
  // The firewall's daemon runs only while a domain needs it.
  await giveAddons(client, source, 'firewall');
  await platform.json(`security firewall mode ${source.hostname} log`);

  /** Never in the cache, and over HTTPS, which no redirect leaves. */
  const pageUrl = (site, query = '') => `${site.internalHttpsUrl}/?${randomUUID()}${query}`;
  const get = (url, options) => visit(url, { rejectUnauthorized: false, ...options });
  return {
    ...{ platform, call, deployed, overwritten, source, sites, pageUrl, get },
    backup: await backUp(platform, overwritten),
    send: client.send,
    rows: (op, input = {}) => listAll(client, op, input),
    pageOf: async (site, query) => JSON.parse((await get(pageUrl(site, query))).text),
  };
}
