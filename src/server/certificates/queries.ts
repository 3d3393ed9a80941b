import { sql, type Expression, type SqlBool, type Updateable } from 'kysely';
import { notFound } from '../../core/api/errors.ts';
import { DAY } from '../../core/rules/dates.ts';
import { awaitedInvoice, lapsedInvoice } from '../billing/prepayment.ts';
import type { Db, Tables } from '../db/schema.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { timestamp, type Services } from '../services.ts';

export function selectCertificates(db: Db) {
  return db
    .selectFrom('certificates')
    .innerJoin('sites', 'sites.id', 'certificates.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .innerJoin('customers', 'customers.id', 'bolts.customer_id')
    .leftJoin('jobs', (join) =>
      join.onRef('jobs.id', '=', 'certificates.job_id').on('jobs.status', 'in', UNFINISHED),
    )
    .selectAll('certificates')
    .select([
      'sites.bolt_id',
      'sites.deleted_at',
      'bolts.customer_id',
      'customers.name as customer_name',
      'bolts.server_id',
      'jobs.id as active_job_id',
      awaitedInvoice('certificate', 'certificates.id').as('awaited_invoice'),
      lapsedInvoice('certificate', 'certificates.id').as('lapsed_invoice'),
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

/** In use, near its end, and with no renewal on the way that has yet to fail. */
export function isExpiring(services: Services): Expression<SqlBool> {
  return sql`(certificates.expires_at < ${timestamp(services, 30 * DAY)}
    and certificates.site_id not in (select id from sites where deleted_at is not null)
    and exists (select 1 from domains where certificate_id = certificates.id)
    and (auto_renew = 0 or failure is not null or renew_at < ${timestamp(services, -DAY)}))`;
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

export function deleteUnlinkedImports(db: Db, siteId: number) {
  return db
    .deleteFrom('certificates')
    .where('site_id', '=', siteId)
    .where('type', '=', 'IMPORTED')
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('domains')
            .select('domains.id')
            .whereRef('certificate_id', '=', 'certificates.id'),
        ),
      ),
    );
}
