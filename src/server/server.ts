import { systemClock, type Clock } from '../core/rules/clock.ts';
import { SECOND } from '../core/rules/dates.ts';
import type { Log } from '../system/log.ts';
import type { Loop } from '../system/waiting.ts';
import { startBackgroundWork } from './background.ts';
import { loadFont } from './billing/pdf.ts';
import { DatabaseAwayError, withoutInterruptions } from './db/interruptions.ts';
import { openDatabase } from './db/open.ts';
import { addApi } from './http/api.ts';
import { createApp, listen } from './http/app.ts';
import { listenForEdge } from './http/client.ts';
import type { WebFiles } from './http/web-files.ts';
import type { Dispatcher } from './jobs/dispatcher.ts';
import { JobWorker } from './jobs/worker.ts';
import { Requests } from './monitoring/requests.ts';
import { addMonitoring } from './monitoring/routes.ts';
import { prepareData } from './prepare.ts';
import { Readiness } from './readiness.ts';
import { Secrets } from './secrets.ts';
import type { Services } from './services.ts';
import type { ServerSettings } from './settings.ts';
import type { FirstAdmin } from './users/first-admin.ts';

interface ServerOptions {
  readonly settings: ServerSettings;
  readonly web: WebFiles;
  readonly log: Log;
  readonly clock?: Clock;
  /** Runs once the port is ours and the code is loaded, before any data is touched. */
  readonly giveUpRoot?: () => void;
  /** Ends the wait for a database that is away at the start. */
  readonly signal?: AbortSignal;
}

export interface RunningServer {
  readonly url: string;
  readonly firstAdmin?: FirstAdmin;
  readonly services: Services;
  stop(): Promise<void>;
}

/** For the requests in hand when the server stops. */
const LAST_ANSWERS = 5 * SECOND;

/** Nobody can mend a database that is away by starting us again, so we wait for it. */
async function onceDatabaseAnswers<T>(
  task: () => Promise<T>,
  onAway: (error: DatabaseAwayError) => void,
  signal?: AbortSignal,
): Promise<T> {
  for (;;) {
    try {
      return await task();
    } catch (error) {
      if (!(error instanceof DatabaseAwayError) || error.isRefusal || signal?.aborted) throw error;
      onAway(error);
      await systemClock.sleep(SECOND, signal);
    }
  }
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { settings, web, clock = systemClock } = options;
  const log = withoutInterruptions(options.log);
  const db = await openDatabase(settings.database, log, settings.databaseConnections);
  let worker: JobWorker | undefined;
  let dispatcher: Dispatcher | undefined;
  let loops: Loop[] = [];
  const dispatch = { jobIsDue: () => worker?.nudge() };
  const services = { db, settings, log, clock, dispatch, secrets: new Secrets(settings.secretKey) };

  const readiness = new Readiness();
  const app = await createApp(web, log, settings.chatwootUrl);
  const requests = new Requests(app, log);
  await addApi(app, services, () => readiness.admit());
  addMonitoring(app, services, requests, () => readiness.phase);
  const stopping = new AbortController();
  const stop = async (): Promise<void> => {
    const wasRunning = readiness.phase === 'running';
    readiness.phase = 'stopping';
    if (wasRunning) {
      await systemClock.sleep(settings.drainSeconds * SECOND);
      await requests.answered(LAST_ANSWERS);
    }
    stopping.abort();
    await Promise.all([app.close(), worker?.stop(), ...loops.map((loop) => loop.stop())]);
    await dispatcher?.stop();
    await db.destroy();
  };
  try {
    const url = await listen(app, settings.host, settings.port);
    if (settings.panelDomain) await listenForEdge(app, settings.panelSocket);
    loadFont();
    options.giveUpRoot?.();
    const prepared = await onceDatabaseAnswers(
      () => prepareData(services),
      (error) => readiness.refuse(error),
      options.signal,
    );
    dispatcher = prepared.dispatcher;
    worker = new JobWorker(services, dispatcher);
    loops = startBackgroundWork(services, dispatcher, stopping.signal);
    readiness.open();
    return { url, firstAdmin: prepared.firstAdmin, services, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
