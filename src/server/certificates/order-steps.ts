import { generateKeyPairSync } from 'node:crypto';
import { MINUTE } from '../../core/rules/dates.ts';
import { covers } from '../../core/rules/domains.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { holdBooks } from '../billing/books.ts';
import { startCharge } from '../billing/recurring.ts';
import type { Db } from '../db/schema.ts';
import { makeLive } from '../desired/changes.ts';
import { markStale, type Ref } from '../desired/records.ts';
import { selectDomains } from '../domains/queries.ts';
import { timestamp, type Services } from '../services.ts';
import {
  awaitedRecords,
  chooseProofs,
  missingRecords,
  orderOf,
  saveOrder,
  type AcmeOrder,
} from './acme-order.ts';
import type { Authority } from './acme.ts';
import { chargeFor } from './charge.ts';
import { askForRecords } from './letters.ts';
import { linkDomains } from './links.ts';
import { selfSignedCertificate } from './local-authority.ts';
import { readBundle } from './pem.ts';
import {
  getCertificate,
  linkedNamesOf,
  namesOf,
  updateCertificate,
  waitingDomainsOf,
  type CertificateRecord,
} from './queries.ts';
import { bundleColumns } from './store.ts';

export const DNS_CHECK_PAUSE = 5 * MINUTE;

export type Work = Services & { readonly signal: AbortSignal };

async function authorityFor(work: Work, { type }: CertificateRecord): Promise<Authority> {
  return (await import('./acme.ts')).Authority.open(work, type, work.signal);
}

/** Leaves out names that no domain wants it for any more: they would fail the whole order. */
export async function namesToOrder(
  { db }: Services,
  certificate: CertificateRecord,
): Promise<string[]> {
  if (certificate.is_wildcard) return namesOf(certificate);
  const own = selectDomains(db).where('bolts.customer_id', '=', certificate.customer_id);
  const held = (await own.where('domains.name', 'in', namesOf(certificate)).execute()).map(
    ({ name }) => name,
  );
  const linked = linkedNamesOf(certificate);
  return namesOf(certificate).filter((name) => (linked.length > 0 ? linked : held).includes(name));
}

async function requireNames(work: Work, certificate: CertificateRecord): Promise<string[]> {
  const names = await namesToOrder(work, certificate);
  if (names.length === 0)
    throw new Error(`${certificate.domain} is no longer a domain of your sites.`);
  return names;
}

function requireOrder(work: Work, certificate: CertificateRecord): AcmeOrder {
  const order = orderOf(work, certificate);
  if (!order) throw new Error('The order was dropped meanwhile.');
  return order;
}

async function markSitesStale(db: Db, names: readonly string[]): Promise<Ref[]> {
  const domains = await selectDomains(db)
    .where('domains.name', 'in', ['', ...names])
    .execute();
  const sites = [...new Set(domains.map(({ site_id }) => site_id))].map(
    (id) => ({ kind: 'site', id }) as const,
  );
  for (const site of sites) await markStale(db, site);
  return sites;
}

/** Sends the specs of the sites that have these names, and waits until they are live. */
async function refreshSites(work: Work, names: readonly string[]): Promise<void> {
  for (const site of await markSitesStale(work.db, names)) await makeLive(work, site);
}

export async function placeOrder(work: Work, certificate: CertificateRecord): Promise<void> {
  const authority = await authorityFor(work, certificate);
  const kept = orderOf(work, certificate);
  const order =
    kept && (await authority.isUsable(kept))
      ? kept
      : await authority.place(await requireNames(work, certificate));
  await saveOrder(work, certificate.id, await chooseProofs(work, certificate, order));
}

/** The order now waits, with no job and no lock, until its records are there. */
export async function askForDns(work: Work, certificate: CertificateRecord): Promise<void> {
  await placeOrder(work, certificate);
  const records = awaitedRecords(orderOf(work, await getCertificate(work.db, certificate.id)));
  await updateCertificate(work.db, certificate.id, {
    due_at: timestamp(work, records.length > 0 ? DNS_CHECK_PAUSE : 0),
  });
  if (certificate.bundle && records.length > 0) await askForRecords(work, certificate, records);
}

export async function validate(work: Work, certificate: CertificateRecord): Promise<void> {
  const order = requireOrder(work, certificate);
  if (order.key) return;
  const missing = await missingRecords(work, order);
  if (missing.length > 0) throw new Error(missing.join(' '));
  await refreshSites(
    work,
    order.proofs.filter(({ by }) => by === 'http').map(({ name }) => name),
  );
  await (await authorityFor(work, certificate)).validate(order);
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  await saveOrder(work, certificate.id, {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    ...order,
  });
}

async function keep(
  work: Work,
  id: number,
  names: readonly string[],
  certificate: string,
  privateKey: string,
): Promise<void> {
  // The authority has just made it, so its dates are not held against our clock.
  const bundle = readBundle({ certificate, privateKey }, 0);
  if (!names.every((name) => covers(bundle.names, name)))
    throw new Error('The new certificate lacks a name that was ordered.');
  // Together, so that the reconciler brings it to the edge even if this job gets no further.
  await work.db.transaction().execute(async (db) => {
    await updateCertificate(db, id, bundleColumns(work, bundle));

    const issued = await getCertificate(db, id);
    await markSitesStale(db, linkedNamesOf(issued));
    const charge = chargeFor(issued);
    if (charge) await startCharge(await holdBooks(work, db), charge);
  });
}

export async function issue(work: Work, certificate: CertificateRecord): Promise<void> {
  const order = requireOrder(work, certificate);
  const { key = '' } = order;
  await keep(
    work,
    certificate.id,
    order.names,
    await (await authorityFor(work, certificate)).issue(order, key),
    key,
  );
}

export async function selfSign(work: Work, certificate: CertificateRecord): Promise<void> {
  const names = await requireNames(work, certificate);
  const pem = await selfSignedCertificate(work, names);
  await keep(work, certificate.id, names, pem, pem);
}

export async function install(work: Work, certificate: CertificateRecord): Promise<void> {
  const { id } = certificate;
  await updateCertificate(work.db, id, { acme_order: null });
  await refreshSites(work, linkedNamesOf(certificate));
  const pending = await linkDomains(work, id, waitingDomainsOf(certificate));
  if (pending) throw new AgentAwayError(pending);
  const installed = await getCertificate(work.db, id);

  if (installed.linked_names !== null && installed.served_for === null)
    throw new Error('The server does not present the new certificate.');
  await updateCertificate(work.db, id, { link_to: '[]' });
}
