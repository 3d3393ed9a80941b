import type { Insertable, Updateable } from 'kysely';
import { DAY } from '../../core/rules/dates.ts';
import { covers } from '../../core/rules/domains.ts';
import type { Tables } from '../db/schema.ts';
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

/** The domain, and the others of its site that these names cover and that have no certificate, or are its www. */
export async function domainsToLink(
  { db }: Services,
  domain: DomainRecord,
  names: readonly string[],
): Promise<number[]> {
  const own = [domain.name, `www.${domain.name}`];
  return (await domainsOfSite(db, domain.site_id))
    .filter(
      ({ name, is_internal, certificate_id }) =>
        !is_internal && covers(names, name) && (own.includes(name) || certificate_id === null),
    )
    .map(({ id }) => id);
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
      link_to: JSON.stringify(await domainsToLink(services, domain, names)),
      failures: 0,
      created_at: timestamp(services),
      ...columns,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}
