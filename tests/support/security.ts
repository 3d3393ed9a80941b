import { domainsApi } from '../../src/core/api/domains.ts';
import { securityApi } from '../../src/core/api/security.ts';

/** Orders add-ons for a site. The firewall goes on its primary domain, or else on its internal one. */
export async function giveAddons(client, site, ...addons) {
  const { rows } = await client.call(domainsApi.list, { siteId: site.id });
  const domain = rows.find(({ isPrimary }) => isPrimary) ?? rows[0];
  return client.call(securityApi.checkout, { domainId: domain.id, addons });
}
