import { DAY, HOUR } from '../../core/rules/dates.ts';
import { tryLease } from '../db/leases.ts';
import { startNow } from '../jobs/enqueue.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { orderOf } from './acme-order.ts';
import { recordFailure } from './failures.ts';
import { warnOfExpiry } from './letters.ts';
import { advanceOrder, CERTIFICATE_JOBS, orderObstacles } from './order-jobs.ts';
import { DNS_CHECK_PAUSE } from './order-steps.ts';
import { selectCertificates, updateCertificate, type CertificateRecord } from './queries.ts';

/** Half of the workers stay free for what people are waiting for. */
const AT_ONCE = 2;
/** Let's Encrypt allows an account 300 orders in three hours. The rest is left for new ones. */
const IN_THREE_HOURS = 200;

async function hasRoom(services: Services): Promise<boolean> {
  const since = timestamp(services, -3 * HOUR);
  const jobs = await services.db
    .selectFrom('jobs')
    .select('status')
    .where(
      'kind',
      'in',
      CERTIFICATE_JOBS.map(({ kind }) => kind),
    )
    .where('created_at', '>', since)
    .execute();
  return (
    jobs.length < IN_THREE_HOURS &&
    jobs.filter(({ status }) => UNFINISHED.includes(status)).length < AT_ONCE
  );
}

/** Reminders come closer together as the day nears, and end with it. */
async function remind(services: Services, certificate: CertificateRecord): Promise<void> {
  const left = Date.parse(certificate.expires_at ?? '') - services.clock.now();
  if (left > 0 && left <= 30 * DAY) await warnOfExpiry(services, certificate);
  const pause = left > 30 * DAY ? left - 30 * DAY : Math.max(left / 2, DAY);
  await updateCertificate(services.db, certificate.id, {
    due_at: left > 0 ? timestamp(services, pause) : null,
  });
}

async function attend(services: Services, certificate: CertificateRecord): Promise<void> {
  const { db } = services;
  const order = orderOf(services, certificate);
  if (!order && !certificate.auto_renew) return remind(services, certificate);
  const hasLapsed =
    order?.expires !== undefined && Date.parse(order.expires) <= services.clock.now();
  if (order && (await orderObstacles(services, certificate)).length > 0) {
    if (hasLapsed)
      return recordFailure(
        services,
        certificate,
        'VALIDATION',
        'The DNS challenge records were not added in time.',
      );
    return updateCertificate(db, certificate.id, { due_at: timestamp(services, DNS_CHECK_PAUSE) });
  }
  if (await hasRoom(services)) await startNow(services, await advanceOrder(services, certificate));
}

/** Renews what is in use and due, looks for awaited DNS records, and warns of what will not renew. */
export async function attendCertificates(services: Services, signal: AbortSignal): Promise<void> {
  const due = selectCertificates(services.db)
    .where('due_at', '<=', timestamp(services))
    .where('jobs.id', 'is', null)
    .where('sites.deleted_at', 'is', null)
    .where(({ eb, or, exists, selectFrom }) =>
      or([
        eb('acme_order', 'is not', null),
        exists(
          selectFrom('domains')
            .select('domains.id')
            .whereRef('certificate_id', '=', 'certificates.id'),
        ),
      ]),
    )
    .orderBy('due_at')
    .limit(20);
  const lease = (await due.executeTakeFirst()) && (await tryLease(services, ['certificates']));
  if (!lease) return;
  try {
    for (const certificate of await due.execute())
      if (!signal.aborted) await attend(services, certificate);
  } finally {
    await lease.release();
  }
}
