import { DAY, HOUR } from '../../core/rules/dates.ts';
import { tryLease } from '../db/leases.ts';
import { startNow } from '../jobs/enqueue.ts';
import { overLimitUntil } from '../auth/rate-limit.ts';
import { selectJobs, UNFINISHED } from '../jobs/queries.ts';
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

/** Only what this loop starts counts towards the three hours, so that no customer can use them up. */
async function hasRoom(services: Services, { type }: CertificateRecord): Promise<boolean> {
  const working = await selectJobs(services.db)
    .where(
      'kind',
      'in',
      CERTIFICATE_JOBS.map(({ kind }) => kind),
    )
    .where('jobs.status', 'in', UNFINISHED)
    .where('servers.remedy', 'is', null)
    .limit(AT_ONCE)
    .execute();
  if (working.length >= AT_ONCE) return false;
  const limit = { name: `renewals at ${type}`, allowed: IN_THREE_HOURS, window: 3 * HOUR };
  return type === 'SELF_SIGNED' || (await overLimitUntil(services, limit)) === undefined;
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
  const obstacles = await orderObstacles(services, certificate);
  if (hasLapsed && (obstacles.length > 0 || certificate.bundle === null)) {
    return recordFailure(
      services,
      certificate,
      'VALIDATION',
      `The order was not finished in time. ${obstacles.join(' ')}`.trim(),
    );
  }
  if (obstacles.length > 0) {
    return updateCertificate(db, certificate.id, { due_at: timestamp(services, DNS_CHECK_PAUSE) });
  }
  if (await hasRoom(services, certificate))
    await startNow(services, await advanceOrder(services, certificate));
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
    for (const certificate of await due.execute()) {
      if (signal.aborted) return;
      // One that cannot be handled steps back, or it would hold up all behind it.
      await attend(services, certificate).catch((error: unknown) => {
        services.log.error(`Certificate ${certificate.id} could not be attended to`, error);
        return updateCertificate(services.db, certificate.id, {
          due_at: timestamp(services, HOUR),
        });
      });
    }
  } finally {
    await lease.release();
  }
}
