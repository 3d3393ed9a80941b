import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync } from 'node:fs';
import pg from 'pg';
import { waitUntil } from '../../src/system/waiting.ts';
import { isRoot, removeFolder, scratchFolder } from './folders.ts';

function postgresUser() {
  const id = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return isRoot ? { uid: id('-u'), gid: id('-g') } : {};
}

async function answers(connectionString) {
  const client = new pg.Client({ connectionString });
  return client.connect().then(
    () => client.end().then(() => true),
    () => false,
  );
}

/** Starts Debian's PostgreSQL on a socket of its own, for the API tests' second run. */
export default async function setup(project) {
  const version = Math.max(...readdirSync('/usr/lib/postgresql').map(Number));
  const bin = `/usr/lib/postgresql/${version}/bin`;
  const folder = scratchFolder();
  const options = { ...postgresUser(), cwd: folder, stdio: 'ignore' };
  if (isRoot) chownSync(folder, options.uid, options.gid);
  const init = [
    '-D',
    'data',
    '-U',
    'panel',
    '-A',
    'trust',
    '-E',
    'UTF8',
    '--locale=C.UTF-8',
    '--no-sync',
  ];
  execFileSync(`${bin}/initdb`, init, options);
  const server = spawn(`${bin}/postgres`, ['-D', 'data', '-k', folder, '-h', '', '-F'], options);
  const url = `postgres://panel@/postgres?host=${folder}`;
  if (!(await waitUntil(() => answers(url), 60_000))) throw new Error('PostgreSQL did not start.');
  project.provide('postgresUrl', url);
  return async () => {
    server.kill('SIGINT');
    await once(server, 'exit');
    removeFolder(folder);
  };
}
