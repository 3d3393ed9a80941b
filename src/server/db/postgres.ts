import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';
import { errorCode } from '../../system/files.ts';
import type { Log } from '../../system/log.ts';
import { repeat, type Loop } from '../../system/waiting.ts';
import { DatabaseAwayError } from './interruptions.ts';
import { withoutNul } from './postgres-text.ts';

const TICK = SECOND / 4;
/** Counted in ticks, so that a pause of our own process is not held against the database. */
const PROBE_TICKS = 12;
const SLOW = SECOND;
/** A broken connection, a shutdown, our own idle transaction, and a primary that has become a standby. */
const CONNECTION_FAULTS = /^(08|57P0|25P03|25006)/;
const LOGIN_FAULTS = /^(28|3D)/;
const TOO_MANY_CONNECTIONS = '53300';

function awayError(error: unknown): DatabaseAwayError {
  const code = errorCode(error) ?? '';
  // A name with several addresses fails with a code and no message.
  return new DatabaseAwayError(messageOf(error) || code, LOGIN_FAULTS.test(code));
}

interface Wait {
  readonly since: number;
  readonly reject: (error: Error) => void;
}

/**
 * A pool that never waits long for a database that is gone. A time limit on queries could not tell
 * a slow one from a frozen server, so whenever one is slow, a new connection asks whether anybody is
 * there. If not, all that wait fail, and so does each new query, until that question gets an answer.
 */
export class WatchedPool implements PostgresPool {
  private readonly pool: pg.Pool;
  private readonly watch: Loop;
  private readonly sockets = new Set<Socket>();
  private readonly waits = new Set<Wait>();
  private readonly broken = new WeakSet<pg.PoolClient>();
  private away?: DatabaseAwayError;
  private fault?: DatabaseAwayError;
  private faultLoggedAt = -Infinity;

  constructor(
    private readonly connectionString: string,
    connections: number,
    private readonly log: Log,
  ) {
    this.pool = new pg.Pool({
      connectionString,
      application_name: 'bolt-panel',
      max: connections,
      connectionTimeoutMillis: 30 * SECOND,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10 * SECOND,
      // A replica that hangs in a transaction must not hold its locks against the others.
      idle_in_transaction_session_timeout: 30 * SECOND,
      stream: () => this.newSocket(),
    });
    // The pool drops an idle connection that breaks. One that is in use would end the process.
    this.pool.on('error', () => undefined);
    this.pool.on('connect', (client) => client.on('error', () => this.broken.add(client)));
    this.watch = repeat(
      SLOW / 2,
      () => this.look(),
      (error) => log.error('The database could not be watched', error),
    );
  }

  async connect(): Promise<PostgresPoolClient> {
    if (this.away) throw this.away;
    const connecting = this.pool.connect();
    const client = await this.awaited(connecting).catch((error: unknown) => {
      connecting.then((late) => late.release(true)).catch(() => undefined);
      throw this.noted(error);
    });
    const query = (text: string, values: unknown[]): Promise<pg.QueryResult> =>
      this.awaited(client.query(text, values.map(withoutNul))).catch((error: unknown) => {
        if (CONNECTION_FAULTS.test(errorCode(error) ?? '')) this.broken.add(client);
        throw this.broken.has(client) ? this.noted(error) : error;
      });
    return {
      query: query as unknown as PostgresPoolClient['query'],
      release: (destroy) => client.release(destroy || this.broken.has(client)),
    };
  }

  async end(): Promise<void> {
    await this.pool.end();
    await this.watch.stop();
    // A frozen server never answers our goodbye.
    for (const socket of this.sockets) socket.destroy();
  }

  private newSocket(): Socket {
    const socket = new Socket();
    this.sockets.add(socket);
    return socket.once('close', () => this.sockets.delete(socket));
  }

  private awaited<T>(work: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const wait = { since: performance.now(), reject };
      this.waits.add(wait);
      void work.then(resolve, reject).finally(() => this.waits.delete(wait));
    });
  }

  private noted(error: unknown): DatabaseAwayError {
    if (this.away) return this.away;
    this.fault = error instanceof DatabaseAwayError ? error : awayError(error);
    this.watch.nudge();
    return this.fault;
  }

  private async look(): Promise<void> {
    const [oldest] = this.waits;
    const { fault, away: wasAway } = this;
    if (!wasAway && !fault && !(oldest && performance.now() - oldest.since > SLOW)) return;
    const away = await this.probe();
    [this.away, this.fault] = [away, undefined];
    if (away && !wasAway) this.giveUp(away);
    else if (wasAway && !away) this.log.info('The database is back');
    else if (!away && fault && performance.now() - this.faultLoggedAt > MINUTE) {
      this.faultLoggedAt = performance.now();
      this.log.error('A connection to the database failed', fault.message);
    }
  }

  private giveUp(away: DatabaseAwayError): void {
    this.log.error('The database is away', away.message);
    for (const { reject } of this.waits) reject(away);
    for (const socket of this.sockets) socket.destroy();
  }

  private async probe(): Promise<DatabaseAwayError | undefined> {
    const socket = new Socket();
    const client = new pg.Client({ connectionString: this.connectionString, stream: () => socket });
    let outcome: { away?: DatabaseAwayError } | undefined;
    client.on('error', () => undefined);
    const asked = client
      .connect()
      .then(() => client.end())
      .then(
        () => (outcome = {}),
        (error: unknown) =>
          (outcome = errorCode(error) === TOO_MANY_CONNECTIONS ? {} : { away: awayError(error) }),
      );
    for (let tick = 0; !outcome && tick < PROBE_TICKS; tick++)
      await Promise.race([asked, sleep(TICK)]);
    socket.destroy();
    return outcome ? outcome.away : new DatabaseAwayError('it does not answer');
  }
}
