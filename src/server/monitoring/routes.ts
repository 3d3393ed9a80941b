import { sql } from 'kysely';
import type { FastifyInstance } from 'fastify';
import { ApiError } from '../../core/api/errors.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { DatabaseAwayError } from '../db/interruptions.ts';
import type { Phase } from '../readiness.ts';
import { tokenHash } from '../secrets.ts';
import type { Services } from '../services.ts';
import type { ServerSettings } from '../settings.ts';
import { cloudMetrics } from './cloud-metrics.ts';
import { exposition, EXPOSITION_TYPE, gauge, type Metric } from './exposition.ts';
import type { Requests } from './requests.ts';

function unlessAway(error: unknown): undefined {
  if (!(error instanceof DatabaseAwayError)) throw error;
}

function processMetrics(requests: Requests): Metric[] {
  const { user, system } = process.cpuUsage();
  return [
    requests.durations.metric(),
    gauge(
      'panel_http_requests_in_flight',
      'Requests that are open at this replica.',
      requests.inFlight,
    ),
    gauge(
      'process_resident_memory_bytes',
      "The server process's memory.",
      process.memoryUsage.rss(),
    ),
    gauge('process_start_time_seconds', 'When it started.', performance.timeOrigin / SECOND),
    {
      ...gauge('process_cpu_seconds_total', 'Its processor time.', (user + system) / 1e6),
      type: 'counter',
    },
  ];
}

/** Sites can reach loopback, so no address is trusted. */
function checkToken({ metricsToken }: ServerSettings, authorization = ''): void {
  if (!metricsToken)
    throw new ApiError(404, 'Metrics are off. The setting metricsToken turns them on.');
  // As hashes, so that the time that it takes tells nothing.
  if (tokenHash(/^Bearer\s+(.+)$/i.exec(authorization)?.[1] ?? '') !== tokenHash(metricsToken))
    throw new ApiError(401, 'Send the setting metricsToken as a bearer token.');
}

/** /healthz and /metrics. Both answer while the database is away. */
export function addMonitoring(
  app: FastifyInstance,
  services: Services,
  requests: Requests,
  phase: () => Phase,
): void {
  const health = async (): Promise<string> => {
    if (phase() !== 'running') return phase();
    return (await sql`select 1`.execute(services.db).catch(unlessAway)) ? 'ok' : 'database away';
  };
  app.get('/healthz', async (_request, reply) => {
    const status = await health();
    return reply
      .status(status === 'ok' ? 200 : 503)
      .header('cache-control', 'no-store')
      .send({ status });
  });
  app.get('/metrics', async ({ headers }, reply) => {
    checkToken(services.settings, headers.authorization);
    const cloud =
      phase() === 'starting' ? undefined : await cloudMetrics(services).catch(unlessAway);
    const up = gauge(
      'panel_database_up',
      'Whether this replica can use the database.',
      cloud ? 1 : 0,
    );
    const text = exposition([...processMetrics(requests), up, ...(cloud ?? [])]);
    return reply.type(EXPOSITION_TYPE).header('cache-control', 'no-store').send(text);
  });
}
