import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync } from 'node:fs';
import pg from 'pg';
import { waitUntil } from '../../src/system/waiting.ts';
import { isRoot, removeFolder, scratchFolder } from './folders.ts';
import { childrenOf } from './processes.ts';

function postgresUser() {
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return isRoot ? { uid: id('-u'), gid: id('-g') } : {};
}

/** Debian's PostgreSQL, on a socket of its own. */
export class Postgres {
  constructor() {
    this.bin = `/usr/lib/postgresql/${Math.max(...readdirSync('/usr/lib/postgresql').map(Number))}/bin`;
    this.folder = scratchFolder();
    this.url = `postgres://panel@/postgres?host=${this.folder}`;
    this.options = { ...postgresUser(), cwd: this.folder, stdio: 'ignore' };
    if (isRoot) chownSync(this.folder, this.options.uid, this.options.gid);
    const init = '-D data -U panel -A trust -E UTF8 --locale=C.UTF-8 --no-sync';
    execFileSync(`${this.bin}/initdb`, init.split(' '), this.options);
  }

  async start() {
    const args = ['-D', 'data', '-k', this.folder, '-h', '', '-F'];
    this.server = spawn(`${this.bin}/postgres`, args, this.options);
    if (!(await waitUntil(() => this.query('select 1').catch(() => false), 60_000)))
      throw new Error('PostgreSQL did not start.');
    return this;
  }

  async query(text, values) {
    const client = new pg.Client({ connectionString: this.url });
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }

  /** Its sockets stay open, and nothing answers on them. */
  freeze() {
    this.server.kill('SIGSTOP');
    this.frozen = childrenOf(this.server.pid).map(Number);
    for (const pid of this.frozen) process.kill(pid, 'SIGSTOP');
  }

  thaw() {
    for (const pid of this.frozen?.splice(0) ?? []) process.kill(pid, 'SIGCONT');
    this.server.kill('SIGCONT');
  }

  async stop() {
    this.thaw();
    if (this.server.kill('SIGINT')) await once(this.server, 'exit');
  }

  async remove() {
    await this.stop();
    removeFolder(this.folder);
  }
}

/** One for a whole project of tests, in which each takes a database of its own. */
export default async function setup(project) {
  const postgres = await new Postgres().start();
  project.provide('postgresUrl', postgres.url);
  return () => postgres.remove();
}
