import type { Writable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { shellWord } from '../../core/rules/text.ts';
import type { BoltSpec, DatabaseSpec } from '../../host/specs.ts';
import { exitCode, tailOf, type Command } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import type { Machine } from '../machine.ts';
import { relayInFrames, type Streams } from '../sandbox/exec.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { SpecStore } from '../spec-store.ts';
import type { ConnectionLimits } from './connections.ts';
import { LOCK_WAIT_SECONDS } from './databases.ts';

const CONNECTION = [
  '--no-defaults',
  '--socket=/run/mysqld/mysqld.sock',
  '--default-character-set=utf8mb4',
  '--max-allowed-packet=128M',
];
const DUMP = ['--single-transaction', '--routines', '--events', '--hex-blob', '--no-tablespaces'];
/** Binary mode keeps the client from acting on commands of its own. */
const LOAD = [
  '--binary-mode',
  '--comments',
  `--init-command=SET lock_wait_timeout = ${LOCK_WAIT_SECONDS}`,
];
/** Errors that say nothing of the statement: a full disk, a lock, a shutdown or a lost connection. */
const PASSING = /^ERROR (3|1004|1021|1030|1053|1114|1205|1213|1317|1927|20\d\d) .*/m;

function refusalsIn(said: string): { line: string; reason: string }[] {
  return [...said.matchAll(/^ERROR (?:\d+ \(\w+\) )?at line (\d+): (.*)/gm)].map(
    ([, line = '', reason = '']) => ({ line, reason }),
  );
}

function explained(reason: string): string {
  return reason.includes('command denied')
    ? `${reason}. A dump can use no other database, so take that one's name out of the statement.`
    : reason;
}

function lastWords(said: string, code: number): string {
  return said.trim().slice(-600) || `The client exited with code ${code}.`;
}

/** MariaDB's own programs, each run as one database's user. */
export class DatabaseClients {
  constructor(
    private readonly machine: Machine,
    private readonly sandboxes: Sandboxes,
    private readonly bolts: SpecStore<BoltSpec>,
    private readonly connections: ConnectionLimits,
  ) {}

  /** With the size of a terminal it gets one, and so line editing. */
  shell(
    name: string,
    { columns, rows }: { columns?: number; rows?: number },
    streams: Streams,
  ): Promise<void> {
    const client = this.command('mariadb', name, [name]);
    const line = `stty cols ${columns} rows ${rows}; exec ${[client.program, ...client.args].map(shellWord).join(' ')}`;
    const command =
      columns && rows
        ? { ...client, program: '/usr/bin/script', args: ['-qec', line, '/dev/null'] }
        : client;
    return relayInFrames(this.sandboxes.startClient(command, streams.signal), streams);
  }

  export(name: string, gzip: boolean, { output, signal }: Streams): Promise<void> {
    return this.withRoom(name, async () => {
      // Once bytes flow, a failure can only break the download off, and its reason is lost.
      await buffer(this.dump(name, ['--no-data'], signal));
      const dump = this.dump(name, [], signal);
      return gzip ? pipeline(dump, createGzip(), output) : pipeline(dump, output);
    });
  }

  /** For work that must not fail because the site has taken all of its connections. */
  withRoom<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.connections.withRoom(name, work);
  }

  /** Throws after the last piece if the dump is not whole. */
  async *dump(
    name: string,
    options: readonly string[],
    signal?: AbortSignal,
    tables: readonly string[] = [],
  ): AsyncGenerator<Buffer> {
    const child = this.sandboxes.startClient(
      this.command('mariadb-dump', name, [...DUMP, ...options, '--', name, ...tables]),
      signal,
    );
    const ended = Promise.all([exitCode(child), tailOf(child.stderr)]);
    yield* (child.stdout ?? []) as AsyncIterable<Buffer>;
    const [code, said] = await ended;
    if (code !== 0)
      throw new CustomerFault(`The database cannot be dumped: ${lastWords(said, code)}`);
  }

  /** Runs SQL, and stops at the first error. */
  async load(name: string, sql: AsyncIterable<Buffer>, signal?: AbortSignal): Promise<void> {
    const [code, said, unfed] = await this.feed(name, [], sql, signal);
    signal?.throwIfAborted();
    if (unfed instanceof CustomerFault) throw unfed;
    const [refusal] = refusalsIn(said);
    if (refusal)
      throw new CustomerFault(`Line ${refusal.line} of the dump: ${explained(refusal.reason)}`);
    if (code !== 0) throw new CustomerFault(lastWords(said, code));
    if (unfed instanceof Error) throw unfed;
  }

  /** Runs every statement, and gives the reasons for those that MariaDB refuses. Throws if a retry could do better. */
  async loadAll(name: string, sql: AsyncIterable<Buffer>): Promise<string[]> {
    const [code, said, unfed] = await this.feed(name, ['--force'], sql);
    const reasons = refusalsIn(said).map(({ reason }) => reason);
    const [passing] = PASSING.exec(said) ?? [];
    if (passing ?? (code !== 0 && reasons.length === 0))
      throw new Error(passing ?? lastWords(said, code));
    if (unfed instanceof Error) throw unfed;
    return reasons;
  }

  private feed(
    name: string,
    options: readonly string[],
    sql: AsyncIterable<Buffer>,
    signal?: AbortSignal,
  ): Promise<[code: number, said: string, unfed: unknown]> {
    return this.withRoom(name, () => {
      const child = this.sandboxes.startClient(
        this.command('mariadb', name, [...LOAD, ...options, name]),
        signal,
      );
      child.stdout?.resume();
      const fed = pipeline(sql, child.stdin as Writable).catch((error: unknown) => error);
      return Promise.all([exitCode(child), tailOf(child.stderr), fed]);
    });
  }

  private find(name: string): DatabaseSpec | undefined {
    return this.bolts
      .all()
      .flatMap(({ databases }) => databases)
      .find((database) => database.name === name);
  }

  private command(
    program: 'mariadb' | 'mariadb-dump',
    name: string,
    args: readonly string[],
  ): Command {
    const password = this.find(name)?.password;
    if (password === undefined)
      throw new CustomerFault(`The database ${name} is not on this machine.`);
    return {
      program: this.machine.programs[program],
      args: [...CONNECTION, `--user=${name}`, ...args],
      env: {
        MYSQL_PWD: password,
        PATH: '/usr/bin:/bin',
        HOME: '/tmp',
        LANG: 'C.UTF-8',
        TERM: 'xterm',
        TERMINFO_DIRS: '/lib/terminfo',
      },
    };
  }
}
