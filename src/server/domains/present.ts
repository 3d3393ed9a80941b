import type { Domain } from '../../core/api/domains.ts';
import { permissionsAt, placeOfSitePart } from '../access/scope.ts';
import { selectEntries } from '../cdn/queries.ts';
import { certificateStatus, renewalTrouble } from '../certificates/present.ts';
import { selectCertificates } from '../certificates/queries.ts';
import type { Call } from '../http/handler.ts';
import { selectSites } from '../sites/queries.ts';
import { primaryDomain } from './primary.ts';
import { getDomain, type DomainRecord } from './queries.ts';
import { isApex } from './suffixes.ts';

export async function presentDomains(
  call: Call<'caller'>,
  rows: readonly DomainRecord[],
): Promise<Domain[]> {
  const ids = rows.map((row) => row.certificate_id ?? 0);
  const certificates = await selectCertificates(call.db)
    .where('certificates.id', 'in', [0, ...ids])
    .execute();
  const entries = await selectEntries(call.db)
    .where('domain_id', 'in', [0, ...rows.map(({ id }) => id)])
    .execute();
  const cdnOf = ({ id }: DomainRecord): Domain['cdn'] => {
    const {
      enabled,
      status = null,
      order_id = null,
    } = entries.find(({ domain_id }) => domain_id === id) ?? {};
    return { enabled: enabled === 1, orderStatus: status, orderId: order_id };
  };
  const sites = await selectSites(call.db)
    .where('sites.id', 'in', [0, ...rows.map((row) => row.site_id)])
    .execute();
  const primaries = sites.map((site) => primaryDomain(call.settings, site));
  return rows.map((row) => ({
    id: row.id,
    name: row.name,
    url: new URL(`http://${row.name}:${row.http_port}`).origin,
    readonly: row.is_internal === 1,
    isPrimary: primaries.includes(row.name),
    deletable: row.is_internal === 0 && !primaries.includes(row.name),
    apex: row.is_internal === 0 && isApex(row.name),
    cdn: cdnOf(row),
    customerId: row.customer_id,
    boltId: row.bolt_id,
    environmentId: row.site_id,
    environmentTitle: row.site_title,
    environmentState: row.site_state,
    certificates: certificates
      .filter(({ id }) => id === row.certificate_id)
      .map((linked) => ({
        id: linked.id,
        type: linked.type,
        failure: renewalTrouble(call, linked),
        expires: linked.expires_at,
        status: certificateStatus(call, linked),
      })),
    createdAt: row.created_at,
    permissions: permissionsAt(call.caller, placeOfSitePart(row)),
  }));
}

export async function showDomain(call: Call<'caller'>, id: number): Promise<Domain> {
  const [domain] = await presentDomains(call, [await getDomain(call.db, id)]);
  return domain as Domain;
}
