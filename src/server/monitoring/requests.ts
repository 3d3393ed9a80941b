import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { SECOND } from '../../core/rules/dates.ts';
import { REQUEST_ID } from '../../host/trace.ts';
import type { Log } from '../../system/log.ts';
import { waitUntil } from '../../system/waiting.ts';
import { Histogram } from './exposition.ts';

export const REQUEST_ID_HEADER = 'x-request-id';
/** What nginx calls a request whose client left before the answer. */
const CLIENT_LEFT = 499;

/** A load balancer's or a client's own id is kept, if it is harmless. */
export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers[REQUEST_ID_HEADER];
  return typeof given === 'string' && REQUEST_ID.test(given) ? given : randomUUID();
}

/** Logs and counts each request, by its route's pattern: a path or a query may hold a token. */
export class Requests {
  readonly durations = new Histogram(
    'panel_http_request_duration_seconds',
    'Requests that this replica has answered, and how long they took.',
    [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60],
  );
  private readonly open = new Set<ServerResponse>();

  constructor(app: FastifyInstance, log: Log) {
    app.addHook('onRequest', ({ id: requestId, method, routeOptions, ip }, { raw }, done) => {
      const began = performance.now();
      this.open.add(raw);
      raw.once('close', () => {
        this.open.delete(raw);
        const milliseconds = performance.now() - began;
        const status = raw.headersSent ? raw.statusCode : CLIENT_LEFT;
        const labels = { method, route: routeOptions.url ?? 'other', status };
        this.durations.observe(labels, milliseconds / SECOND);
        log.debug('Request', { requestId, ...labels, milliseconds: Math.round(milliseconds), ip });
      });
      done();
    });
  }

  get inFlight(): number {
    return this.open.size;
  }

  /** Waits for those that have no answer yet. A shell or a followed log would never end. */
  async answered(timeout: number): Promise<void> {
    await waitUntil(() => [...this.open].every((response) => response.headersSent), timeout);
  }
}
