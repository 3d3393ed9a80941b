import type { Certificate } from '../../core/api/certificates.ts';
import { invalid } from '../../core/api/errors.ts';
import { formatDate } from '../../core/rules/dates.ts';
import { covers } from '../../core/rules/domains.ts';
import { changeLive } from '../desired/changes.ts';
import type { Call } from '../http/handler.ts';
import { notCovered, refuseIfFixed, writeLinks } from './links.ts';
import { readBundle, type PemInput } from './pem.ts';
import { showCertificate } from './present.ts';
import { awaitOnly, bundleColumns, domainsToLink, insertCertificate } from './store.ts';

/** The record is a part of the change, so it comes and goes with its links. */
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

  const domainIds = await domainsToLink(call, domain, bundle.names);
  const columns = { ...bundleColumns(call, bundle), type: 'IMPORTED' } as const;
  let id = 0;
  call.meta.pending = await changeLive(call, { kind: 'site', id: domain.site_id }, async (trx) => {
    id = await insertCertificate({ ...call, db: trx }, domain, bundle.names, columns);
    await writeLinks(trx, domain.site_id, domainIds, id);
  });
  await awaitOnly(db, domain.customer_id, domainIds);
  return showCertificate(call, id);
}
