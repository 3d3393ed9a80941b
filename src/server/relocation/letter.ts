import { webPaths } from '../../core/rules/web-paths.ts';
import { getBolt } from '../bolts/queries.ts';
import { locationName } from '../catalogue/offers.ts';
import { selectDomains } from '../domains/queries.ts';
import { mailOwner } from '../mail/outbox.ts';
import { getServer } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { fingerprintOf } from '../ssh/queries.ts';

/** Call once the records name the new server. */
export async function tellOwner(services: Services, boltId: number): Promise<void> {
  const { db, settings } = services;
  const bolt = await getBolt(db, boltId);
  if (bolt.deleted_at !== null) return;
  const { ip, ipv6, location, ssh_port, ssh_host_key } = await getServer(db, bolt.server_id);
  const domains = await selectDomains(db)
    .where('bolts.id', '=', boltId)
    .where('is_internal', '=', 0)
    .orderBy('domains.name')
    .execute();
  const records = [ip && `A ${ip}`, ipv6 ? `AAAA ${ipv6}` : 'no AAAA record'].filter(Boolean);
  const dns = `Please point these domains to the new server (${records.join(', ')}). Until you do, the old one passes their visitors on.`;
  await mailOwner(services, bolt.customer_id, {
    subject: `${bolt.name} has moved to another server`,
    paragraphs: [
      `Its sites now run in ${locationName(settings, location)}, with the same names, files, databases and passwords.`,
      ...(domains.length > 0 ? [[dns, ...domains.map(({ name }) => name)].join('\n')] : []),
      `For SSH and SFTP, connect to ${ip ?? ipv6} on port ${ssh_port}. The host key's fingerprint is now ${fingerprintOf(ssh_host_key ?? '')}.`,
      'If another service lets your sites in by their address, give it the new one.',
    ],
    path: webPaths.bolt(boltId),
  });
}
