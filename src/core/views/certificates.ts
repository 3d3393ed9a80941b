import {
  completeDnsChallenge,
  deleteCertificate,
  renewCertificate,
  reprocessCertificate,
  setAutoRenewal,
} from '../actions/certificates.ts';
import type { Certificate } from '../api/certificates.ts';
import { awaitedPayment } from '../rules/billing.ts';
import { ADD_THE_RECORDS, challengeRecords, typeLabel } from '../rules/certificates.ts';
import { formatDate } from '../rules/dates.ts';
import { createdColumn } from './columns.ts';
import { tabsOn } from './filters.ts';
import { certificateStatusOf } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

export const certificateColumns = {
  domain: { label: 'Domain', text: ({ domain }) => domain, sort: 'title' },
  names: { label: 'Valid for', text: ({ names }) => names.join(', ') },
  type: {
    label: 'Type',
    text: ({ type, isWildcard }) => typeLabel(type) + (isWildcard ? ' wildcard' : ''),
  },
  status: {
    label: 'Status',
    text: ({ status }) => certificateStatusOf(status).word,
    tone: ({ status }) => certificateStatusOf(status).tone,
  },
  expires: {
    label: 'Expires',
    text: ({ expiresAt }) => (expiresAt ? formatDate(expiresAt) : NONE),
    dim: true,
  },
  autoRenew: { label: 'Auto-renewal', text: ({ autoRenew }) => (autoRenew ? 'on' : 'off') },
  renews: {
    label: 'Next renewal',
    text: ({ renewsAt }) => (renewsAt ? formatDate(renewsAt) : NONE),
    dim: true,
  },
  issuer: { label: 'Issuer', text: ({ issuer }) => issuer ?? NONE },
  linked: { label: 'Used by', text: ({ linkedDomains }) => linkedDomains.join(', ') || NONE },
} satisfies Record<string, Column<Certificate>>;

const { domain, names, type, status, expires, autoRenew, renews, issuer, linked } =
  certificateColumns;

function failedText({ expiresAt }: Certificate): string {
  return `The last ${expiresAt ? 'renewal' : 'order'} failed.`;
}

function notice(certificate: Certificate): string | null {
  if (certificate.checkoutId) return awaitedPayment(certificate) ?? null;
  if (challengeRecords(certificate).length > 0) return ADD_THE_RECORDS;
  return certificate.failure && `${failedText(certificate)} ${certificate.failure}`;
}

export const certificatesView: View<Certificate> = {
  title: 'Certificates',
  purpose: 'A certificate lets a domain answer over HTTPS.',
  empty: 'No certificates yet. Order or import one for a domain.',
  columns: [domain, type, status, expires, autoRenew],
  details: [names, type, status, linked, issuer, expires, autoRenew, renews],
  actions: [
    completeDnsChallenge,
    renewCertificate,
    setAutoRenewal,
    reprocessCertificate,
    deleteCertificate,
  ],
  notice,
  sharedNotice: (certificate) =>
    certificate.expiresAt && notice(certificate)
      ? `${certificate.domain}: ${notice(certificate)}`
      : null,
};

const customer: Column<Certificate> = { label: 'Customer', text: (row) => row.customerName };

export const certificateOrdersView: View<Certificate> = {
  ...certificatesView,
  title: 'Certificate orders',
  purpose: 'The certificates that have been ordered, for all customers.',
  empty: 'No certificate orders.',
  columns: [domain, customer, type, status, { ...createdColumn, sort: 'date' }],
  filters: [tabsOn('show', { orders: 'All', pending: 'Pending', failed: 'Failed' })],
};

export const expiringView: View<Certificate> = {
  ...certificatesView,
  title: 'Expiring SSL',
  purpose: 'Certificates in use that have under 30 days left, and are not about to be renewed.',
  empty: 'No certificate is about to expire.',
  columns: [
    domain,
    customer,
    { ...type, minor: true },
    { ...status, minor: true },
    expires,
    autoRenew,
  ],
};
