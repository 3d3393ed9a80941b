import { markStale } from '../desired/records.ts';
import { timestamp, type Services } from '../services.ts';
import { internalDomainColumn } from '../sites/queries.ts';
import { issueLocalCertificate, LEAF_LIFETIME } from './local-authority.ts';

/** The certificate of a site's internal address, issued on first use. */
export async function internalCertificate(
  services: Services,
  site_id: number,
  hostname: string,
): Promise<string> {
  const { db, secrets } = services;
  const certificates = db.selectFrom('internal_certificates').select('bundle');
  const kept = await certificates.where('site_id', '=', site_id).executeTakeFirst();
  if (kept) return secrets.open(kept.bundle);
  const bundle = await issueLocalCertificate(services, hostname);
  const renew_at = timestamp(services, (LEAF_LIFETIME * 2) / 3);
  await db
    .insertInto('internal_certificates')
    .values({ site_id, hostname, bundle: secrets.seal(bundle), renew_at })
    .execute();
  return bundle;
}

/** Drops those with a third of their life left, or for an earlier base domain, to be issued anew. */
export async function retireInternalCertificates(services: Services): Promise<void> {
  await services.db.transaction().execute(async (db) => {
    const retired = await db
      .deleteFrom('internal_certificates')
      .where(({ eb, or, selectFrom }) => {
        const present = selectFrom('sites')
          .select(internalDomainColumn(services.settings).as('hostname'))
          .whereRef('sites.id', '=', 'internal_certificates.site_id');
        return or([eb('renew_at', '<', timestamp(services)), eb('hostname', '!=', present)]);
      })
      .returning('site_id')
      .execute();
    for (const { site_id } of retired) await markStale(db, { kind: 'site', id: site_id });
  });
}
