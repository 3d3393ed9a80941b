import { systemClock, type Clock } from '../core/rules/clock.ts';
import { HOUR, SECOND } from '../core/rules/dates.ts';
import type { Log } from '../system/log.ts';
import { repeat, type Loop } from '../system/waiting.ts';
import { watchCloud } from './alerts/scan.ts';
import { expireBackups } from './backups/expiry.ts';
import { orderNightlyBackups } from './backups/nightly.ts';
import { loadFont } from './billing/pdf.ts';
import { runBilling } from './billing/run.ts';
import { attendDeletions } from './bolts/archive.ts';
import { attendCdn } from './cdn/attend.ts';
import { forwardPurges } from './cdn/purges.ts';
import { attendCertificates } from './certificates/renewal.ts';
import { isPostgres, openDatabase } from './db/open.ts';
import { platformValue } from './db/platform-values.ts';
import { upgradeDatabase } from './db/upgrade.ts';
import { reconcile } from './desired/reconciler.ts';
import { keepHouse } from './housekeeping.ts';
import { addApi } from './http/api.ts';
import { createApp, listen } from './http/app.ts';
import { listenForEdge } from './http/client.ts';
import type { WebFiles } from './http/web-files.ts';
import { JobWorker } from './jobs/worker.ts';
import { deliverMail } from './mail/deliver.ts';
import { scheduledScans } from './malware/schedule.ts';
import { attendPanelCertificate } from './panel-route/certificate.ts';
import { declarePanelRoute } from './panel-route/state.ts';
import { Secrets, tokenHash } from './secrets.ts';
import { pullEvents } from './servers/events.ts';
import { checkServer } from './servers/monitor.ts';
import { allServers, ensureLocalServer } from './servers/queries.ts';
import type { Services } from './services.ts';
import type { ServerSettings } from './settings.ts';
import { collectSiteMail } from './site-mail/collect.ts';
import { deliverSiteMail } from './site-mail/deliver.ts';
import { resendIfMoved } from './sites/identity.ts';
import { adoptOlderBolts } from './subscriptions/lifecycle.ts';
import { createFirstAdmin, type FirstAdmin } from './users/first-admin.ts';
import { attendFeed } from './vulnerabilities/feed-import.ts';
import { matchInventories, orderUpdates, takeInventories } from './vulnerabilities/schedule.ts';

interface ServerOptions {
  readonly settings: ServerSettings;
  readonly web: WebFiles;
  readonly log: Log;
  readonly clock?: Clock;
  /** Runs once the port is ours and the code is loaded, before any data is touched. */
  readonly giveUpRoot?: () => void;
}

export interface RunningServer {
  readonly url: string;
  readonly firstAdmin?: FirstAdmin;
  readonly services: Services;
  stop(): Promise<void>;
}

async function checkSecretKey({ db, settings }: Services): Promise<void> {
  const mark = tokenHash(`key check ${settings.secretKey}`);
  if ((await platformValue(db, 'secret-key-check', () => mark)) === mark) return;
  throw new Error(
    'This database was encrypted with another secret.key. Put the original file back.',
  );
}

async function prepareData(services: Services): Promise<FirstAdmin | undefined> {
  const { db, settings } = services;
  await upgradeDatabase(db, settings.upgradesFolder, services.log);
  await checkSecretKey(services);
  // An SQLite file has one server, so any lease in it is a dead one's.
  if (!isPostgres(settings.database)) await db.deleteFrom('leases').execute();
  await ensureLocalServer(services);
  await declarePanelRoute(services);
  await adoptOlderBolts(services);
  await keepHouse(services);
  await resendIfMoved(services);
  for (const { id } of await allServers(db)) await checkServer(services, id);
  return createFirstAdmin(services);
}

function startBackgroundWork(services: Services, signal: AbortSignal): Loop[] {
  const report = (error: unknown): void => services.log.error('Background work failed', error);
  return [
    repeat(SECOND, () => reconcile(services, signal), report),
    repeat(2 * SECOND, () => attendCertificates(services, signal), report),
    repeat(2 * SECOND, () => attendPanelCertificate(services, signal), report),
    repeat(2 * SECOND, () => deliverMail(services, signal), report),
    repeat(SECOND, () => collectSiteMail(services, signal), report),
    repeat(SECOND, () => deliverSiteMail(services, signal), report),
    repeat(SECOND, () => pullEvents(services, signal), report),
    repeat(SECOND, () => attendCdn(services, signal), report),
    repeat(SECOND, () => forwardPurges(services), report),
    repeat(2 * SECOND, () => attendDeletions(services), report),
    repeat(2 * SECOND, () => orderNightlyBackups(services), report),
    repeat(2 * SECOND, scheduledScans(services), report),
    repeat(SECOND, () => attendFeed(services, signal), report),
    repeat(2 * SECOND, () => matchInventories(services, signal), report),
    repeat(
      services.settings.alertSeconds * SECOND,
      () => takeInventories(services, signal),
      report,
    ),
    repeat(services.settings.alertSeconds * SECOND, () => orderUpdates(services, signal), report),
    repeat(services.settings.alertSeconds * SECOND, () => expireBackups(services, signal), report),
    repeat(services.settings.alertSeconds * SECOND, () => watchCloud(services, signal), report),
    repeat(
      services.settings.billingSeconds * SECOND,
      async () => void (await runBilling(services, signal)),
      report,
    ),
    repeat(HOUR, () => keepHouse(services), report),
  ];
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { settings, web, log, clock = systemClock } = options;
  const db = await openDatabase(settings.database, log);
  let worker: JobWorker | undefined;
  let loops: Loop[] = [];
  const dispatch = { jobIsDue: () => worker?.nudge() };
  const services = { db, settings, log, clock, dispatch, secrets: new Secrets(settings.secretKey) };

  let markReady = (): void => undefined;
  const app = await createApp(web, log, settings.chatwootUrl);
  await addApi(app, services, new Promise<void>((resolve) => (markReady = resolve)));
  const stopping = new AbortController();
  const stop = async (): Promise<void> => {
    stopping.abort();
    await Promise.all([app.close(), worker?.stop(), ...loops.map((loop) => loop.stop())]);
    await db.destroy();
  };
  try {
    const url = await listen(app, settings.host, settings.port);
    if (settings.panelDomain) await listenForEdge(app, settings.panelSocket);
    loadFont();
    options.giveUpRoot?.();
    const firstAdmin = await prepareData(services);
    worker = new JobWorker(services);
    loops = startBackgroundWork(services, stopping.signal);
    markReady();
    return { url, firstAdmin, services, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
