import type { Insertable, Updateable } from 'kysely';
import { DAY } from '../../core/rules/dates.ts';
import { covers } from '../../core/rules/domains.ts';
import { selectCertificates, updateCertificate, waitingDomainsOf } from './queries.ts';
import type { Db, Tables } from '../db/schema.ts';
import { domainsOfSite, type DomainRecord } from '../domains/queries.ts';
import { timestamp, type Services } from '../services.ts';
import type { Bundle } from './pem.ts';

type Columns = Insertable<Tables['certificates']>;

export const NO_FAILURE = { failure: null, failed_at_step: null, failures: 0, held_until: null };

/** The columns of a certificate that has just been issued or imported. */
export function bundleColumns(
  { secrets, clock }: Services,
  bundle: Bundle,
): Updateable<Tables['certificates']> {
  const thirdLeft = bundle.notAfter - (bundle.notAfter - bundle.notBefore) / 3;
  // Never at once, or an authority whose clock differs from ours would be asked without end.
  const renew_at = new Date(Math.max(thirdLeft, clock.now() + DAY)).toISOString();
  return {
    ...NO_FAILURE,
    bundle: secrets.seal(bundle.pem),
    names: JSON.stringify(bundle.names),
    fingerprint: bundle.fingerprint,
    issuer: bundle.issuer,
    expires_at: new Date(bundle.notAfter).toISOString(),
    renew_at,
    due_at: renew_at,
  };
}

/** The domain, and the others of its site that these names cover, unless they have a certificate of their own. */
export async function domainsToLink(
  { db }: Services,
  domain: DomainRecord,
  names: readonly string[],
): Promise<number[]> {
  return (await domainsOfSite(db, domain.site_id))
    .filter(
      ({ name, is_internal, certificate_id }) =>
        !is_internal &&
        covers(names, name) &&
        [null, domain.certificate_id].includes(certificate_id),
    )
    .map(({ id }) => id);
}

/** The latest choice wins: earlier orders no longer take these domains when they are issued. */
export async function awaitOnly(
  db: Db,
  customerId: number,
  domainIds: readonly number[],
  chosen?: number,
): Promise<void> {
  const open = selectCertificates(db)
    .where('bolts.customer_id', '=', customerId)
    .where(({ eb, or }) =>
      or([eb('link_to', '!=', '[]'), eb('certificates.id', '=', chosen ?? 0)]),
    );
  for (const certificate of await open.execute()) {
    const others = waitingDomainsOf(certificate).filter((id) => !domainIds.includes(id));
    const link_to = JSON.stringify(certificate.id === chosen ? [...others, ...domainIds] : others);
    await updateCertificate(db, certificate.id, { link_to });
  }
}

export async function insertCertificate(
  services: Services,
  domain: DomainRecord,
  names: readonly string[],
  columns: Pick<Columns, 'type'> & Partial<Columns>,
): Promise<number> {
  const { id } = await services.db
    .insertInto('certificates')
    .values({
      site_id: domain.site_id,
      domain: domain.name,
      names: JSON.stringify(names),
      is_wildcard: names.some((name) => name.startsWith('*.')) ? 1 : 0,
      challenge: 'auto',
      auto_renew: columns.type === 'IMPORTED' ? 0 : 1,
      link_to: '[]',
      failures: 0,
      created_at: timestamp(services),
      ...columns,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}
