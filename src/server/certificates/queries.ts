import { sql, type Updateable } from 'kysely';
import { notFound } from '../../core/api/errors.ts';
import type { Db, Tables } from '../db/schema.ts';
import { UNFINISHED } from '../jobs/queries.ts';

export function selectCertificates(db: Db) {
  return db
    .selectFrom('certificates')
    .innerJoin('sites', 'sites.id', 'certificates.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .leftJoin('jobs', (join) =>
      join.onRef('jobs.id', '=', 'certificates.job_id').on('jobs.status', 'in', UNFINISHED),
    )
    .selectAll('certificates')
    .select([
      'sites.bolt_id',
      'sites.deleted_at',
      'bolts.customer_id',
      'bolts.server_id',
      'jobs.id as active_job_id',
    ])
    .select(({ selectFrom }) => {
      const users = selectFrom('domains').whereRef('certificate_id', '=', 'certificates.id');
      const serving = users.whereRef('served_fingerprint', '=', 'certificates.fingerprint');
      return [
        users
          .select(sql<string>`string_agg(domains.name, ' ' order by domains.id)`.as('names'))
          .as('linked_names'),
        serving.select('domains.id').limit(1).as('served_for'),
      ];
    });
}

export type CertificateRecord = Awaited<
  ReturnType<ReturnType<typeof selectCertificates>['execute']>
>[number];

export function findCertificate(db: Db, id: number): Promise<CertificateRecord | undefined> {
  return selectCertificates(db).where('certificates.id', '=', id).executeTakeFirst();
}

export async function getCertificate(db: Db, id: number): Promise<CertificateRecord> {
  const certificate = await findCertificate(db, id);
  if (!certificate) throw notFound('Certificate');
  return certificate;
}

export async function updateCertificate(
  db: Db,
  id: number,
  values: Updateable<Tables['certificates']>,
): Promise<void> {
  await db.updateTable('certificates').set(values).where('id', '=', id).execute();
}

export function namesOf({ names }: Pick<CertificateRecord, 'names'>): string[] {
  return JSON.parse(names) as string[];
}

export function linkedNamesOf({ linked_names }: CertificateRecord): string[] {
  return linked_names?.split(' ') ?? [];
}

/** The ids of the domains that get the certificate once it is issued. */
export function waitingDomainsOf({ link_to }: CertificateRecord): number[] {
  return JSON.parse(link_to) as number[];
}

/** When a site goes: what the sites that stay use of its certificates passes to them. */
export async function handOverCertificates(
  db: Db,
  siteId: number,
  going: readonly number[] = [siteId],
): Promise<void> {
  const heir = sql<number>`(select min(domains.site_id) from domains
    where domains.certificate_id = certificates.id and domains.site_id not in (${sql.join(going)}))`;
  await db
    .updateTable('certificates')
    .set({ site_id: heir })
    .where('site_id', '=', siteId)
    .where(heir, 'is not', null)
    .execute();
}
