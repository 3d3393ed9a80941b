import { once } from 'node:events';
import { HOUR, SECOND } from '../core/rules/dates.ts';
import { repeat, type Loop } from '../system/waiting.ts';
import { watchCloud } from './alerts/scan.ts';
import { expireBackups } from './backups/expiry.ts';
import { orderNightlyBackups } from './backups/nightly.ts';
import { runBilling } from './billing/run.ts';
import { attendDeletions } from './bolts/archive.ts';
import { attendCdn } from './cdn/attend.ts';
import { forwardPurges } from './cdn/purges.ts';
import { attendCertificates } from './certificates/renewal.ts';
import { tryLease } from './db/leases.ts';
import { isPostgres } from './db/open.ts';
import { reconcile } from './desired/reconciler.ts';
import { attendForwards } from './forwards/attend.ts';
import { keepHouse } from './housekeeping.ts';
import { repeatHere, type Dispatcher, type Duty } from './jobs/dispatcher.ts';
import { deliverMail } from './mail/deliver.ts';
import { attendPanelCertificate } from './panel-route/certificate.ts';
import { scheduledScans } from './malware/schedule.ts';
import { pullEvents } from './servers/events.ts';
import { renewMachineCertificates } from './servers/renewal.ts';
import type { Services } from './services.ts';
import type { ServerSettings } from './settings.ts';
import { collectSiteMail } from './site-mail/collect.ts';
import { deliverSiteMail } from './site-mail/deliver.ts';
import { attendFeed } from './vulnerabilities/feed-import.ts';
import { matchInventories, orderUpdates, takeInventories } from './vulnerabilities/schedule.ts';

/** Its holder does the rounds. */
export const ROUNDS_LEASE = 'rounds';

/** They look for work every second or two and mostly find none, which is too often for a ticket each. */
function rounds(): Duty[] {
  return [
    { name: 'jobs', every: SECOND, run: ({ dispatch }) => Promise.resolve(dispatch.jobIsDue()) },
    { name: 'reconciler', every: SECOND, run: reconcile },
    { name: 'certificates', every: 2 * SECOND, run: attendCertificates },
    { name: 'panel certificate', every: 2 * SECOND, run: attendPanelCertificate },
    { name: 'mail', every: 2 * SECOND, run: deliverMail },
    { name: 'site mail collection', every: SECOND, run: collectSiteMail },
    { name: 'site mail delivery', every: SECOND, run: deliverSiteMail },
    { name: 'events', every: SECOND, run: pullEvents },
    { name: 'CDN orders', every: SECOND, run: attendCdn },
    { name: 'CDN purges', every: SECOND, run: forwardPurges },
    { name: 'deletions', every: 2 * SECOND, run: attendDeletions },
    { name: 'forwards', every: 2 * SECOND, run: attendForwards },
    { name: 'nightly backups', every: 2 * SECOND, run: orderNightlyBackups },
    { name: 'malware scans', every: 2 * SECOND, run: scheduledScans() },
    { name: 'vulnerability feed', every: SECOND, run: attendFeed },
    { name: 'vulnerability matching', every: 2 * SECOND, run: matchInventories },
  ];
}

function schedules({ alertSeconds, billingSeconds }: ServerSettings): Duty[] {
  return [
    { name: 'inventories', every: alertSeconds * SECOND, run: takeInventories },
    { name: 'updates', every: alertSeconds * SECOND, run: orderUpdates },
    { name: 'backup expiry', every: alertSeconds * SECOND, run: expireBackups },
    { name: 'machine certificates', every: alertSeconds * SECOND, run: renewMachineCertificates },
    { name: 'alerts', every: alertSeconds * SECOND, run: watchCloud },
    { name: 'billing', every: billingSeconds * SECOND, run: runBilling },
    { name: 'housekeeping', every: HOUR, run: keepHouse },
  ];
}

/** One replica does the rounds for as long as it keeps the lease. The others ask for it every second. */
function takeTurnsAtRounds(services: Services, stop: AbortSignal): Loop {
  const attempt = async (): Promise<void> => {
    const lease = await tryLease(services, [ROUNDS_LEASE]);
    await lease?.during(stop, async (signal) => {
      services.log.debug('This replica does the rounds');
      const loops = repeatHere(lease.fence(services), rounds(), signal);
      if (!signal.aborted) await once(signal, 'abort');
      await Promise.all(loops.map((loop) => loop.stop()));
    });
  };
  const loop = repeat(SECOND, attempt, (error) =>
    services.log.error('The rounds did not start', error),
  );
  loop.nudge();
  return loop;
}

/** Abort `stop` before the loops are stopped. */
export function startBackgroundWork(
  services: Services,
  dispatcher: Dispatcher,
  stop: AbortSignal,
): Loop[] {
  const { settings } = services;
  return [
    ...(isPostgres(settings.database)
      ? [takeTurnsAtRounds(services, stop)]
      : repeatHere(services, rounds(), stop)),
    ...dispatcher.schedule(schedules(settings), stop),
  ];
}
