import { certificatesApi, type Certificate } from '../api/certificates.ts';
import { domainsApi } from '../api/domains.ts';
import { parseInput } from '../api/inputs.ts';
import type { Client } from '../client/client.ts';
import { listAll } from '../client/paging.ts';
import { awaitedPayment } from '../rules/billing.ts';
import { ADD_THE_RECORDS, challengeRecords, hasFailed, typeLabel } from '../rules/certificates.ts';
import { formatDate } from '../rules/dates.ts';
import { domainIn } from '../rules/domains.ts';
import { offerPrice } from '../rules/offers.ts';
import { certificateStatusOf } from '../views/status.ts';
import { action, type Choice, type Field, type Subject } from './action.ts';
import { domainSubject, recordFacts, whyReadOnly } from './domains.ts';
import { findByIdOrName } from './find.ts';

function show(client: Client, { id }: { id: number }): Promise<Certificate> {
  return client.call(certificatesApi.show, { certificateId: id });
}

export const certificateSubject: Subject<Certificate> = {
  noun: 'certificate',
  key: 'certificateId',
  idOf: (certificate) => certificate.id,
  nameOf: (certificate) => certificate.domain,
  isInUse: (certificate) => certificate.linkedDomains.length > 0,
  describe: ({ id, names, type, status }) =>
    `${names[0]} (${typeLabel(type)}, ${certificateStatusOf(status).word}, no. ${id})`,
  find: (client, name, within) =>
    findByIdOrName(
      name,
      (id) => show(client, { id }),
      () => listAll(client, certificatesApi.list, { ...within, name: domainIn(name) ?? name }),
    ),
  search: async (client, q) => (await client.call(certificatesApi.list, { q })).rows,
};

export const TYPE_CHOICES: readonly Choice[] = [
  {
    value: 'LETS_ENCRYPT',
    word: 'lets-encrypt',
    label: typeLabel('LETS_ENCRYPT'),
    hint: 'Free, and trusted by browsers.',
  },
  {
    value: 'SELF_SIGNED',
    word: 'self-signed',
    label: typeLabel('SELF_SIGNED'),
    hint: 'Free. Browsers warn about it.',
  },
  {
    value: 'SECTIGO',
    word: 'sectigo',
    label: typeLabel('SECTIGO'),
    hint: 'Paid, where the provider offers it.',
  },
  {
    value: 'NAMECHEAP',
    word: 'namecheap',
    label: typeLabel('NAMECHEAP'),
    hint: 'Where the provider offers it.',
  },
];

const NOT_RENEWABLE = 'An imported certificate cannot be renewed here. Import a new one.';

export function whyNotRenewable({ type }: Pick<Certificate, 'type'>): string | undefined {
  return type === 'IMPORTED' ? NOT_RENEWABLE : undefined;
}

export function whyInUse({
  linkedDomains,
}: Pick<Certificate, 'linkedDomains'>): string | undefined {
  return linkedDomains.length > 0
    ? `It is in use. Unlink it from ${linkedDomains.join(', ')} first.`
    : undefined;
}

export const NO_CHALLENGE = 'No DNS challenge is waiting.';

function servedText({ names, expiresAt }: Certificate): string {
  return `The certificate for ${names.join(', ')} is valid until ${expiresAt && formatDate(expiresAt)}.`;
}

/** What all actions share that start an order, which may stop to wait for DNS records. */
const ordering = {
  reload: show,
  success: servedText,
  unfinished: (certificate: Certificate) =>
    challengeRecords(certificate).length > 0 ? ADD_THE_RECORDS : awaitedPayment(certificate),
  facts: (_client: Client, certificate: Certificate) => recordFacts(challengeRecords(certificate)),
};

const onDomain = { subject: domainSubject, blocked: whyReadOnly };

/** What is asked before an order that costs money. */
export async function priceQuestion(
  client: Client,
  { type, isWildcard = false }: { readonly type: unknown; readonly isWildcard?: boolean },
): Promise<string | undefined> {
  const offer = (await client.call(certificatesApi.offers, {})).find(
    (each) => each.type === type && each.isWildcard === isWildcard && !each.unavailable,
  );
  return offer?.price ? `${offer.name}: ${offerPrice(offer)}. Order it?` : undefined;
}

export const orderCertificate = action({
  ...ordering,
  ...onDomain,
  id: 'certificates.order',
  label: 'Order certificate',
  operation: certificatesApi.order,
  fields: [
    { name: 'type', label: 'Type', kind: 'choice', choices: TYPE_CHOICES, initial: 'LETS_ENCRYPT' },
    {
      name: 'isWildcard',
      flag: 'wildcard',
      label: 'Cover all subdomains (wildcard)',
      kind: 'switch',
    },
    {
      name: 'challenge',
      label: 'Proof',
      kind: 'choice',
      initial: 'auto',
      choices: [
        {
          value: 'auto',
          label: 'Automatic',
          hint: 'HTTP if the domain points here, and otherwise DNS.',
        },
        {
          value: 'http',
          label: 'HTTP',
          hint: 'Also for a domain that comes here through a proxy.',
        },
        { value: 'dns', label: 'DNS', hint: 'You add a record, now and at each renewal.' },
      ],
    },
  ],
  command: { name: 'certs order', arguments: ['domainId'] },
  example: { type: 'SELF_SIGNED' },
  consult: (client, input) => priceQuestion(client, parseInput(certificatesApi.order.input, input)),
});

const PEM_FIELDS: readonly Field<'certificate' | 'privateKey' | 'chain'>[] = [
  { name: 'certificate', flag: 'cert', label: 'Certificate', kind: 'file' },
  { name: 'privateKey', flag: 'key', label: 'Private key', kind: 'file' },
  {
    name: 'chain',
    label: 'Chain',
    hint: 'If the certificate does not hold it',
    kind: 'file',
    optional: true,
  },
];

export const importCertificate = action({
  ...onDomain,
  id: 'certificates.import',
  label: 'Import certificate',
  operation: certificatesApi.import,
  fields: PEM_FIELDS,
  command: { name: 'certs import', arguments: ['domainId'] },
  example: { certificate: 'fullchain.pem', privateKey: 'key.pem' },
  success: servedText,
});

export const importForAnyDomain = action({
  id: 'certificates.importAny',
  label: importCertificate.label,
  operation: certificatesApi.import,
  only: 'staff',
  fields: [
    { name: 'domainId', label: 'Domain', kind: 'pick', subject: domainSubject },
    ...PEM_FIELDS,
  ],
  command: { name: 'staff certs import', arguments: ['domainId'] },
  example: { ...importCertificate.example, domainId: 'example.com' },
  success: servedText,
});

/** Only those are offered that can serve the domain. */
const linkableSubject: Subject<Certificate> = {
  ...certificateSubject,
  async search(client, q, within) {
    const input = parseInput(domainsApi.certificates.input, { ...within, q });
    const all = await listAll(client, domainsApi.certificates, input);
    return all.filter((certificate) => certificate.expiresAt !== null || !hasFailed(certificate));
  },
};

export const linkCertificate = action({
  ...onDomain,
  id: 'certificates.link',
  label: 'Link certificate',
  operation: domainsApi.link,
  fields: [
    {
      name: 'certificateId',
      flag: 'cert',
      label: 'Certificate',
      kind: 'pick',
      subject: linkableSubject,
    },
  ],
  picksWithin: ({ environmentId, id }) => ({ siteId: environmentId, domainId: id }),
  command: { name: 'certs link', arguments: ['domainId'] },
  example: { certificateId: '7' },
  success: ({ name, certificates }, before) =>
    certificates[0]?.id === before.certificates[0]?.id
      ? `The certificate is chosen for ${name}. One that is not issued yet serves once it is.`
      : `The certificate is linked to ${name}.`,
});

export const unlinkCertificate = action({
  id: 'certificates.unlink',
  label: 'Unlink certificate',
  operation: domainsApi.unlink,
  subject: domainSubject,
  also: (domain) => ({ certificateId: domain.certificates[0]?.id }),
  fields: [],
  command: { name: 'certs unlink', arguments: ['domainId'] },
  example: {},
  blocked: (domain) =>
    whyReadOnly(domain) ??
    (domain.certificates.length === 0 ? 'No certificate is linked.' : undefined),
  confirm: ({ name }) => ({
    question: `Browsers will warn whoever comes to ${name} over HTTPS. Unlink its certificate?`,
  }),
  success: (domain) => `${domain.name} has no certificate now.`,
});

const onCertificate = { subject: certificateSubject, fields: [], example: {} };
const named = (name: string): { name: string; arguments: string[] } => ({
  name,
  arguments: ['certificateId'],
});

export const completeDnsChallenge = action({
  ...ordering,
  ...onCertificate,
  id: 'certificates.completeDnsChallenge',
  label: 'DNS challenge completed',
  operation: certificatesApi.completeDnsChallenge,
  command: named('certs challenge-done'),
  blocked: (certificate) => (challengeRecords(certificate).length > 0 ? undefined : NO_CHALLENGE),
});

export const renewCertificate = action({
  ...ordering,
  ...onCertificate,
  id: 'certificates.renew',
  label: 'Renew now',
  operation: certificatesApi.renew,
  command: named('certs renew'),
  blocked: (certificate: Certificate) => whyNotRenewable(certificate),
});

export const setAutoRenewal = action({
  ...onCertificate,
  id: 'certificates.setAutoRenewal',
  label: 'Change auto-renewal',
  operation: certificatesApi.setRenewal,
  edits: true,
  fields: [{ name: 'autoRenew', label: 'Renew automatically', kind: 'switch' }],
  command: named('certs update'),
  example: { autoRenew: false },
  blocked: (certificate: Certificate) => whyNotRenewable(certificate),
  success: ({ domain, autoRenew }) => `Auto-renewal is ${autoRenew ? 'on' : 'off'} for ${domain}.`,
});

export const reprocessCertificate = action({
  ...ordering,
  ...onCertificate,
  id: 'certificates.reprocess',
  label: 'Reprocess',
  operation: certificatesApi.reprocess,
  command: named('staff certs reprocess'),
  offered: ({ permissions }) => permissions.includes('staff'),
  blocked: (certificate: Certificate) => whyNotRenewable(certificate),
});

export const deleteCertificate = action({
  ...onCertificate,
  id: 'certificates.delete',
  label: 'Delete certificate',
  operation: certificatesApi.delete,
  command: named('certs delete'),
  blocked: (certificate: Certificate) => whyInUse(certificate),
  confirm: ({ domain }) => ({
    question: `This deletes the certificate for ${domain} and its key for good. Delete it?`,
  }),
  success: (_nothing, { domain }) => `The certificate for ${domain} has been deleted.`,
});
