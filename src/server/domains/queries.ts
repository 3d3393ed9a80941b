import { sql } from 'kysely';
import { asId } from '../../core/actions/find.ts';
import { notFound } from '../../core/api/errors.ts';
import { domainIn } from '../../core/rules/domains.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Services } from '../services.ts';
import { internalDomainColumn } from '../sites/queries.ts';

export function selectDomains(db: Db) {
  return db
    .selectFrom('domains')
    .innerJoin('sites', 'sites.id', 'domains.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .innerJoin('servers', 'servers.id', 'bolts.server_id')
    .selectAll('domains')
    .select([
      'sites.title as site_title',
      'sites.state as site_state',
      'sites.deleted_at',
      'sites.bolt_id',
    ])
    .select(['bolts.customer_id', 'bolts.server_id', 'servers.http_port']);
}

export type DomainRecord = Awaited<ReturnType<ReturnType<typeof selectDomains>['execute']>>[number];

export function findDomain(db: Db, id: number): Promise<DomainRecord | undefined> {
  return selectDomains(db).where('domains.id', '=', id).executeTakeFirst();
}

export async function getDomain(db: Db, id: number): Promise<DomainRecord> {
  const domain = await findDomain(db, id);
  if (!domain) throw notFound('Domain');
  return domain;
}

/** For an id, or a name as people type it. */
export async function domainIdOf(db: Db, reference: string): Promise<number> {
  const named = db
    .selectFrom('domains')
    .select('id')
    .where('name', '=', domainIn(reference) ?? '');
  const id = asId(reference.trim()) ?? (await named.executeTakeFirst())?.id;
  if (!id) throw notFound('Domain');
  return id;
}

export function domainsOfSite(db: Db, siteId: number): Promise<RowOf<'domains'>[]> {
  return db.selectFrom('domains').selectAll().where('site_id', '=', siteId).orderBy('id').execute();
}

export function linkedCertificates(db: Db, siteId: number) {
  return db
    .selectFrom('domains')
    .innerJoin('certificates', 'certificates.id', 'domains.certificate_id')
    .select(['domains.id', 'name', 'bundle', 'fingerprint', 'served_fingerprint'])
    .where('domains.site_id', '=', siteId)
    .execute();
}

/** Gives each site, or this one, the record of its internal address under the present base domain. */
export async function syncInternalDomains(
  { db, settings }: Services,
  siteId?: number,
): Promise<void> {
  const name = internalDomainColumn(settings);
  const internal = db.selectFrom('domains').select('site_id').where('is_internal', '=', 1);
  const sites = db
    .selectFrom('sites')
    .select(['id', name.as('name'), sql.lit(1).as('is_internal'), 'created_at']);
  await db
    .insertInto('domains')
    .columns(['site_id', 'name', 'is_internal', 'created_at'])
    .expression(siteId ? sites.where('id', '=', siteId) : sites.where('id', 'not in', internal))
    .execute();
  if (siteId) return;
  const present = sql<string>`(select ${name} from sites where sites.id = domains.site_id)`;
  await db
    .updateTable('domains')
    .set({ name: present })
    .where('is_internal', '=', 1)
    .where('name', '!=', present)
    .execute();
}
