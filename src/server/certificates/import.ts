import type { Certificate } from '../../core/api/certificates.ts';
import { invalid } from '../../core/api/errors.ts';
import { formatDate } from '../../core/rules/dates.ts';
import { covers } from '../../core/rules/domains.ts';
import type { Call } from '../http/handler.ts';
import { linkDomains, notCovered, refuseIfFixed } from './links.ts';
import { readBundle, type PemInput } from './pem.ts';
import { showCertificate } from './present.ts';
import { awaitOnly, bundleColumns, domainsToLink, insertCertificate } from './store.ts';

/** Everything is checked before anything is written. Importing the same one again adds no record. */
export async function importCertificate(
  input: PemInput,
  call: Call<'domain'>,
): Promise<Certificate> {
  const { db, clock, target: domain } = call;
  refuseIfFixed(domain);
  const bundle = readBundle(input, clock.now());
  if (!covers(bundle.names, domain.name))
    throw invalid({ certificate: notCovered(bundle.names, domain.name) });
  if (bundle.notBefore > clock.now())
    throw invalid({
      certificate: `The certificate is not valid before ${formatDate(bundle.notBefore)}.`,
    });

  const id = await insertCertificate(call, domain, bundle.names, {
    ...bundleColumns(call, bundle),
    type: 'IMPORTED',
  });
  const domainIds = await domainsToLink(call, domain, bundle.names);
  const remove = db.deleteFrom('certificates');
  try {
    call.meta.pending = await linkDomains(call, id, domainIds);
  } catch (error) {
    await remove.where('id', '=', id).execute();
    throw error;
  }
  await awaitOnly(db, domain.customer_id, domainIds);
  const linked = db
    .selectFrom('domains')
    .select('certificate_id')
    .where('certificate_id', 'is not', null);
  const twins = remove
    .where('site_id', '=', domain.site_id)
    .where('fingerprint', '=', bundle.fingerprint);
  await twins.where('id', 'not in', linked).execute();
  return showCertificate(call, id);
}
