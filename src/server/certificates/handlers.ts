import { NO_CHALLENGE, whyInUse, whyNotRenewable } from '../../core/actions/certificates.ts';
import type { Certificate, certificatesApi } from '../../core/api/certificates.ts';
import { ApiError, conflict, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { RECORD_NOT_FOUND } from '../../core/rules/certificates.ts';
import { formatDateTime, HOUR } from '../../core/rules/dates.ts';
import { domainIn } from '../../core/rules/domains.ts';
import { countAttempt } from '../auth/rate-limit.ts';
import { inBooks } from '../billing/books.ts';
import { awaitPayment, refuseUntilPaid } from '../billing/prepayment.ts';
import { offeredPrices } from '../billing/prices.ts';
import { withLease } from '../db/leases.ts';
import { contains, pageByIds, sorted } from '../db/lists.ts';
import { asFlag } from '../db/schema.ts';
import { domainsOfSite } from '../domains/queries.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { cancelJobs, releaseJob } from '../jobs/enqueue.ts';
import { timestamp, type Services } from '../services.ts';
import { isReadableSite } from '../sites/queries.ts';
import { chargeFor } from './charge.ts';
import { importCertificate } from './import.ts';
import { certificateOffers, whyUnavailable } from './issuers.ts';
import { refuseIfFixed } from './links.ts';
import { advanceOrder, orderObstacles } from './order-jobs.ts';
import { presentCertificate, showCertificate } from './present.ts';
import {
  getCertificate,
  isExpiring,
  linkedNamesOf,
  namesOf,
  selectCertificates,
  updateCertificate,
  type CertificateRecord,
} from './queries.ts';
import { awaitOnly, domainsToLink, insertCertificate, NO_FAILURE } from './store.ts';

type Order = ParsedInputOf<typeof certificatesApi.order>;

function refuseUnlessRenewable(certificate: CertificateRecord): void {
  const reason = whyNotRenewable(certificate);
  if (reason) throw conflict(reason);
}

/** All customers share our account at the authority, so none may use up its limits. */
export async function countOrder(
  call: Services,
  { type, domain, customer_id }: Pick<CertificateRecord, 'type' | 'domain' | 'customer_id'>,
): Promise<void> {
  await countAttempt(call, {
    name: `orders of customer ${customer_id}`,
    allowed: 50,
    window: 3 * HOUR,
    counted: 'certificates have been ordered for this account',
  });
  if (type === 'SELF_SIGNED') return;
  await countAttempt(call, {
    name: `orders for ${domain}`,
    allowed: 5,
    window: HOUR,
    counted: `orders have been placed for ${domain}`,
  });
}

async function advance(call: Call<'caller'>, certificateId: number): Promise<Certificate> {
  const certificate = await getCertificate(call.db, certificateId);
  refuseUntilPaid(certificate);
  await releaseJob(call, await advanceOrder(call, certificate));
  return showCertificate(call, certificateId);
}

/** An order that is still open, or failed, is taken up again and not placed beside itself. */
async function orderRecord(
  call: Call<'domain'>,
  { type, isWildcard, challenge }: Order,
): Promise<number> {
  const { db, target: domain } = call;
  const www = (await domainsOfSite(db, domain.site_id)).filter(
    ({ name, certificate_id }) =>
      name === `www.${domain.name}` && [null, domain.certificate_id].includes(certificate_id),
  );
  const names = [domain.name, ...(isWildcard ? [`*.${domain.name}`] : www.map(({ name }) => name))];
  const same = await selectCertificates(db)
    .where('certificates.site_id', '=', domain.site_id)
    .where('names', '=', JSON.stringify(names))
    .where('type', '=', type)
    .where('bundle', 'is', null)
    .executeTakeFirst();
  if (same) refuseIfHeld(call, same);
  if (
    same &&
    (same.active_job_id !== null || (same.acme_order !== null && same.challenge === challenge))
  )
    return same.id;
  await countOrder(call, { ...domain, type, domain: domain.name });
  if (same) await db.deleteFrom('certificates').where('id', '=', same.id).execute();
  return insertCertificate(call, domain, names, { type, challenge });
}

function refuseIfHeld(call: Call, { held_until }: CertificateRecord): void {
  if (held_until === null || held_until <= timestamp(call)) return;
  throw new ApiError(
    429,
    `The certificate authority has asked us to wait until ${formatDateTime(held_until)} UTC.`,
  );
}

export const certificateHandlers: Handlers<typeof certificatesApi> = {
  offers: async (_input, call) => certificateOffers(call.settings, await offeredPrices(call)),
  show: (_input, call) => presentCertificate(call, call.target),
  import: importCertificate,

  list(input, call) {
    const { siteId, name, q } = input;
    let query = call.db
      .selectFrom('certificates')
      .select('certificates.id')
      .where(isReadableSite(call.db, call.caller, 'certificates.site_id'))
      .where(contains(q && (domainIn(q) ?? q), 'certificates.names'));
    if (name !== undefined) query = query.where('domain', '=', name);
    if (siteId) {
      const used = call.db
        .selectFrom('domains')
        .select('certificate_id')
        .where('site_id', '=', siteId);
      query = query.where(({ eb, or }) =>
        or([eb('certificates.site_id', '=', siteId), eb('certificates.id', 'in', used)]),
      );
    }
    if (input.show === 'expiring')
      query = query.where(isExpiring(call)).orderBy('certificates.expires_at');
    else if (input.show) query = query.where('type', '!=', 'IMPORTED');
    if (input.show === 'failed') query = query.where('failure', 'is not', null);
    if (input.show === 'pending')
      query = query.where('certificates.expires_at', 'is', null).where('failure', 'is', null);
    const ordered = sorted(query, input, { title: 'domain', id: 'certificates.id' });
    return pageByIds(ordered, input, async (ids) => {
      const rows = await selectCertificates(call.db).where('certificates.id', 'in', ids).execute();
      return rows.map((row) => presentCertificate(call, row));
    });
  },

  order(order, call) {
    refuseIfFixed(call.target);
    const unavailable = whyUnavailable(call.settings, order.type);
    if (unavailable) throw invalid({ type: unavailable });
    if (order.isWildcard && order.challenge === 'http')
      throw invalid({ challenge: 'A wildcard can be proved only by DNS.' });
    return withLease(call, `orders for domain ${order.domainId}`, async () => {
      const certificate = await getCertificate(call.db, await orderRecord(call, order));
      const domainIds = await domainsToLink(call, call.target, namesOf(certificate));
      await awaitOnly(call.db, certificate.customer_id, domainIds, certificate.id);
      const charge =
        certificate.acme_order === null &&
        certificate.active_job_id === null &&
        chargeFor(certificate);
      const waits =
        charge && (await inBooks(call, (books) => awaitPayment(books, charge, order.checkout)));
      return (waits ? showCertificate : advance)(call, certificate.id);
    });
  },

  async completeDnsChallenge({ certificateId }, call) {
    // We also look for the records by ourselves, and may have been quicker.
    if (call.target.acme_order === null && call.target.bundle !== null)
      return presentCertificate(call, call.target);
    if (call.target.acme_order === null) throw conflict(NO_CHALLENGE);
    refuseIfHeld(call, call.target);
    const obstacles = await orderObstacles(call, call.target);
    if (obstacles.length > 0)
      throw new ApiError(409, obstacles.join('\n'), { title: RECORD_NOT_FOUND });
    return advance(call, certificateId);
  },

  async setRenewal({ certificateId, autoRenew }, call) {
    const { target } = call;
    refuseUnlessRenewable(target);
    const auto_renew = asFlag(autoRenew ?? !target.auto_renew);
    // While it was off, `due_at` counted towards reminders instead.
    const due_at = auto_renew && !target.auto_renew ? target.renew_at : target.due_at;
    await updateCertificate(call.db, certificateId, {
      auto_renew,
      due_at: target.acme_order ? target.due_at : due_at,
    });
    return showCertificate(call, certificateId);
  },

  async renew({ certificateId }, call) {
    refuseUnlessRenewable(call.target);
    refuseIfHeld(call, call.target);
    if (call.target.active_job_id === null) await countOrder(call, call.target);
    return advance(call, certificateId);
  },

  async reprocess({ certificateId }, call) {
    refuseUnlessRenewable(call.target);
    if (call.target.active_job_id !== null)
      throw conflict(`Job ${call.target.active_job_id} is at work on it. Cancel that first.`);
    await updateCertificate(call.db, certificateId, { ...NO_FAILURE, acme_order: null });
    return advance(call, certificateId);
  },

  async delete({ certificateId }, call) {
    const inUse = whyInUse({ linkedDomains: linkedNamesOf(call.target) });
    if (inUse) throw conflict(inUse);
    await cancelJobs(call, 'id', call.target.active_job_id ?? 0);
    const users = call.db
      .selectFrom('domains')
      .select('certificate_id')
      .where('certificate_id', '=', certificateId);
    await call.db
      .deleteFrom('certificates')
      .where('id', '=', certificateId)
      .where('id', 'not in', users)
      .execute();
  },
};
