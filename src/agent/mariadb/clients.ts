import type { Writable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { pipeline } from 'node:stream/promises';
import { shellWord } from '../../core/rules/text.ts';
import type { BoltSpec, DatabaseSpec } from '../../host/specs.ts';
import { exitCode, tailOf, type Command } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import type { Machine } from '../machine.ts';
import { relayInFrames, type Streams } from '../sandbox/exec.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { SpecStore } from '../spec-store.ts';

const CONNECTION = [
  '--no-defaults',
  '--socket=/run/mysqld/mysqld.sock',
  '--default-character-set=utf8mb4',
  '--max-allowed-packet=128M',
];
const DUMP = ['--single-transaction', '--routines', '--events', '--hex-blob', '--no-tablespaces'];

/** MariaDB's own programs, each run as one database's user. */
export class DatabaseClients {
  constructor(
    private readonly machine: Machine,
    private readonly sandboxes: Sandboxes,
    private readonly bolts: SpecStore<BoltSpec>,
  ) {}

  find(name: string): DatabaseSpec | undefined {
    return this.bolts
      .all()
      .flatMap(({ databases }) => databases)
      .find((database) => database.name === name);
  }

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
    const dump = this.dump(name, [], signal);
    return gzip ? pipeline(dump, createGzip(), output) : pipeline(dump, output);
  }

  /** Throws after the last piece if the dump is not whole. */
  async *dump(
    name: string,
    options: readonly string[],
    signal?: AbortSignal,
  ): AsyncGenerator<Buffer> {
    const child = this.sandboxes.startClient(
      this.command('mariadb-dump', name, [...DUMP, ...options, name]),
      signal,
    );
    const ended = Promise.all([exitCode(child), tailOf(child.stderr)]);
    yield* (child.stdout ?? []) as AsyncIterable<Buffer>;
    const [code, said] = await ended;
    if (code !== 0)
      throw new CustomerFault(
        `The database cannot be dumped: ${said.trim().slice(-600) || `exit code ${code}`}`,
      );
  }

  /** Runs SQL, and stops at the first error. Binary mode keeps the client from acting on commands of its own. */
  async load(name: string, sql: AsyncIterable<Buffer>, signal?: AbortSignal): Promise<void> {
    const child = this.sandboxes.startClient(
      this.command('mariadb', name, ['--binary-mode', '--comments', name]),
      signal,
    );
    child.stdout?.resume();
    const fed = pipeline(sql, child.stdin as Writable).catch((error: unknown) => error);
    const [code, said, unfed] = await Promise.all([exitCode(child), tailOf(child.stderr), fed]);
    signal?.throwIfAborted();
    if (unfed instanceof CustomerFault) throw unfed;
    const [, line, reason] = /^ERROR (?:\d+ \(\w+\) )?at line (\d+): (.*)/m.exec(said) ?? [];
    if (line) throw new CustomerFault(`Line ${line} of the dump: ${reason}`);
    if (code !== 0)
      throw new CustomerFault(said.trim().slice(-600) || `The client exited with code ${code}.`);
    if (unfed instanceof Error) throw unfed;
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
