import { orderAcd } from '../actions/cdn.ts';
import {
  importCertificate,
  linkCertificate,
  orderCertificate,
  unlinkCertificate,
} from '../actions/certificates.ts';
import { deleteDomain } from '../actions/domains.ts';
import { makePrimary } from '../actions/primary-domain.ts';
import type { Domain } from '../api/domains.ts';
import type { DnsTarget } from '../client/dns.ts';
import { typeLabel } from '../rules/certificates.ts';
import { formatDate } from '../rules/dates.ts';
import { splitRefusal } from '../rules/refusals.ts';
import { createdColumn } from './columns.ts';
import { certificateStatusOf } from './status.ts';
import { NONE, type Column, type Tone, type View } from './view.ts';

export function cdnBadge({ cdn }: Domain): { word: string; tone: Tone } | undefined {
  if (cdn.orderStatus !== null && cdn.orderStatus !== 'complete')
    return { word: 'CDN Setup Incomplete', tone: 'busy' };
  return cdn.enabled && cdn.orderId !== null ? { word: 'CDN Enabled', tone: 'good' } : undefined;
}

export function needsSsl({ readonly, certificates }: Domain): boolean {
  return !readonly && certificates.length === 0;
}

function certificateText({ readonly, certificates: [linked] }: Domain): string {
  if (!linked?.expires) return readonly ? 'Internal address' : 'No certificate';
  const validity = linked.status === 'EXPIRED' ? 'expired' : 'valid until';
  return `${typeLabel(linked.type)}, ${validity} ${formatDate(linked.expires)}`;
}

export const domainColumns = {
  name: { label: 'Name', text: (domain) => domain.name, sort: 'title' },
  site: { label: 'Site', text: (domain) => domain.environmentTitle },
  address: { label: 'Address', text: (domain) => domain.url, copy: true },
  certificate: {
    label: 'Certificate',
    text: certificateText,
    tone: ({ certificates: [linked] }) =>
      !linked ? 'neutral' : linked.failure ? 'bad' : certificateStatusOf(linked.status).tone,
  },
  cdn: {
    label: 'CDN',
    text: (domain) => cdnBadge(domain)?.word ?? NONE,
    tone: (domain) => cdnBadge(domain)?.tone ?? 'neutral',
  },
  primary: { label: 'Primary', text: (domain) => (domain.isPrimary ? 'yes' : NONE) },
  created: { ...createdColumn, sort: 'date' },
} satisfies Record<string, Column<Domain>>;

const { name, site, address, certificate, cdn, primary, created } = domainColumns;

export const domainsView: View<Domain> = {
  title: 'Domains',
  purpose: 'The names that visitors reach your sites by.',
  empty: 'No data',
  columns: [name, site, certificate, cdn, primary],
  details: [name, site, address, certificate, cdn, primary, created],
  actions: [
    orderCertificate,
    importCertificate,
    linkCertificate,
    unlinkCertificate,
    orderAcd,
    makePrimary,
    deleteDomain,
  ],
  notice: ({ name, certificates: [linked] }) =>
    linked?.failure
      ? `The certificate of ${name} was not renewed. ${splitRefusal(linked.failure).advice}`
      : null,
};

/** Where a domain must point. */
export const dnsColumns: readonly Column<DnsTarget>[] = [
  { label: 'IPv4 (A)', text: ({ ip }) => ip ?? NONE, copy: true },
  { label: 'IPv6 (AAAA)', text: ({ ipv6 }) => ipv6 ?? NONE, copy: true },
  { label: 'CNAME', text: ({ hostname }) => hostname, copy: true },
];
