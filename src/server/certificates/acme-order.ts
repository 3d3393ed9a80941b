import type { DnsRecord } from '../../core/rules/domains.ts';
import { pointsHere, recordMismatch } from '../domains/dns.ts';
import { forwardersOf } from '../forwards/queries.ts';
import { getServer } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { selectCertificates, updateCertificate, type CertificateRecord } from './queries.ts';

/** One name whose control the authority wants proved, and the two ways to do it. */
export interface Proof {
  readonly name: string;
  readonly url: string;
  /** Absent for a wildcard. */
  readonly http?: { readonly url: string; readonly token: string; readonly answer: string };
  readonly dns?: { readonly url: string; readonly value: string };
  /** Chosen again before validating, since the domain may have been pointed here meanwhile. */
  readonly by: 'http' | 'dns';
}

/** An order that has been placed, kept so that it outlasts a wait for DNS and a crash. */
export interface AcmeOrder {
  readonly url: string;
  readonly names: readonly string[];
  readonly expires?: string;
  readonly proofs: readonly Proof[];
  /** The new certificate's key, once validation is through. */
  readonly key?: string;
}

export function orderOf(
  { secrets }: Services,
  { acme_order }: CertificateRecord,
): AcmeOrder | undefined {
  return acme_order === null ? undefined : (JSON.parse(secrets.open(acme_order)) as AcmeOrder);
}

export function saveOrder(
  { db, secrets }: Services,
  certificateId: number,
  order: AcmeOrder,
): Promise<void> {
  return updateCertificate(db, certificateId, { acme_order: secrets.seal(JSON.stringify(order)) });
}

export function awaitedRecords(order: AcmeOrder | undefined): DnsRecord[] {
  return (order && !order.key ? order.proofs : []).flatMap(({ name, by, dns }) =>
    by === 'dns' && dns ? { name: `_acme-challenge.${name}`, type: 'TXT', value: dns.value } : [],
  );
}

export async function suitsHttp(
  services: Services,
  { challenge, server_id }: CertificateRecord,
  name: string,
): Promise<boolean> {
  if (challenge !== 'auto') return challenge === 'http';
  const { db } = services;
  return pointsHere(
    services,
    name,
    await getServer(db, server_id),
    ...(await forwardersOf(db, name)),
  );
}

export async function chooseProofs(
  services: Services,
  certificate: CertificateRecord,
  order: AcmeOrder,
): Promise<AcmeOrder> {
  const choose = async (proof: Proof): Promise<Proof> => {
    const byHttp =
      !proof.dns || (proof.http && (await suitsHttp(services, certificate, proof.name)));
    return { ...proof, by: byHttp ? 'http' : 'dns' };
  };
  return { ...order, proofs: await Promise.all(order.proofs.map(choose)) };
}

/** We look first, because a failed validation spends the order and counts against the authority's limits. */
export async function missingRecords(services: Services, order: AcmeOrder): Promise<string[]> {
  const checks = awaitedRecords(order).map(({ name, value }) =>
    recordMismatch(services, 'TXT', name, value),
  );
  return (await Promise.all(checks)).filter((mismatch) => mismatch !== undefined);
}

/** What the edge must answer for this customer's orders. */
export async function httpChallengesOf(
  services: Services,
  customerId: number,
): Promise<{ name: string; token: string; answer: string }[]> {
  const ordering = selectCertificates(services.db)
    .where('bolts.customer_id', '=', customerId)
    .where('acme_order', 'is not', null);
  return (await ordering.execute())
    .flatMap((certificate) => orderOf(services, certificate)?.proofs ?? [])
    .flatMap(({ name, by, http }) =>
      by === 'http' && http ? { name, token: http.token, answer: http.answer } : [],
    );
}
