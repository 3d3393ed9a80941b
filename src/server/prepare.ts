import { HOUR } from '../core/rules/dates.ts';
import { withLease } from './db/leases.ts';
import { isPostgres } from './db/open.ts';
import { platformValue } from './db/platform-values.ts';
import { upgradeDatabase } from './db/upgrade.ts';
import { keepHouse } from './housekeeping.ts';
import { inProcessDispatcher, type Dispatcher } from './jobs/dispatcher.ts';
import { declarePanelRoute } from './panel-route/state.ts';
import { tokenHash } from './secrets.ts';
import { LOCAL_SERVER } from './servers/local.ts';
import { checkServer } from './servers/monitor.ts';
import { ensureLocalServer } from './servers/queries.ts';
import type { Services } from './services.ts';
import { resendIfMoved } from './sites/identity.ts';
import { adoptOlderBolts } from './subscriptions/lifecycle.ts';
import { createFirstAdmin, type FirstAdmin } from './users/first-admin.ts';

interface Prepared {
  readonly dispatcher: Dispatcher;
  readonly firstAdmin?: FirstAdmin;
}

export async function checkSecretKey({ db, settings }: Services): Promise<void> {
  const mark = tokenHash(`key check ${settings.secretKey}`);
  if ((await platformValue(db, 'secret-key-check', () => mark)) === mark) return;
  throw new Error(
    'This database was encrypted with another secret.key. Put the original file in the data folder, or name it with the setting secretKeyFile. Every replica needs the same.',
  );
}

async function openDispatcher(services: Services): Promise<Dispatcher> {
  if (!isPostgres(services.settings.database)) return inProcessDispatcher(services);
  const { PgBossDispatcher } = await import('./jobs/pg-boss.ts');
  return PgBossDispatcher.start(services);
}

async function prepareRecords(services: Services): Promise<void> {
  await ensureLocalServer(services);
  await declarePanelRoute(services);
  await adoptOlderBolts(services);
  await keepHouse(services);
  await resendIfMoved(services);
  // Asking the others would hold up the start. The reconciler does so within a second.
  await checkServer(services, LOCAL_SERVER);
}

/** What a server does before it answers. Replicas that start together take turns. */
export async function prepareData(services: Services): Promise<Prepared> {
  const { db, settings } = services;
  await upgradeDatabase(db, settings.upgradesFolder, services.log);
  await checkSecretKey(services);
  // An SQLite file has one server, so any lease in it is a dead one's.
  if (!isPostgres(settings.database)) await db.deleteFrom('leases').execute();
  const prepare = async (): Promise<Prepared> => {
    await prepareRecords(services);
    const dispatcher = await openDispatcher(services);
    try {
      // Last, since its password is shown only if the start succeeds.
      return { dispatcher, firstAdmin: await createFirstAdmin(services) };
    } catch (error) {
      await dispatcher.stop();
      throw error;
    }
  };
  return withLease(services, 'start', prepare, HOUR);
}
