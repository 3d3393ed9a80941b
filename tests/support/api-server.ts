import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, inject } from 'vitest';
import { boltsApi } from '../../src/core/api/bolts.ts';
import { systemClock } from '../../src/core/rules/clock.ts';
import { serverSettingsOf } from '../../src/platform/parts.ts';
import { loadSettings } from '../../src/platform/settings.ts';
import { startServer } from '../../src/server/server.ts';
import { timestamp } from '../../src/server/services.ts';
import { removeFolder, scratchFolder } from './folders.ts';
import { ADMIN, signIn, unique } from './people.ts';
import { TEST_SETTINGS } from './ports.ts';

/** An empty database of the kind that this run is for. */
export async function newDatabase(folder) {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const connectionString = inject('postgresUrl');
  if (!connectionString) return join(folder, `${name}.db`);
  const client = new pg.Client({ connectionString });
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return connectionString.replace('/postgres?', `/${name}?`);
}

export function serverOptions(folder, database, env = {}) {
  const admin = { PANEL_ADMIN_EMAIL: ADMIN.email, PANEL_ADMIN_PASSWORD: ADMIN.password };
  const settings = serverSettingsOf(
    loadSettings({ data: folder, port: '0' }, { ...admin, ...TEST_SETTINGS, ...env }),
    'key',
  );
  const errors = [];
  const log = { debug() {}, info() {}, error: (message, error) => errors.push([message, error]) };
  const web = new Map([['/index.html', { content: Buffer.from('<title>The web panel</title>') }]]);
  return { settings: { ...settings, database }, web, log, errors };
}

/** The real server in this process. Sites wait for a server, unless an agent runs on `data`. */
export function useApiServer(env = {}, data = undefined) {
  // In memory, since waiting for the disk at every commit would take a fifth of these tests' time.
  const folder = scratchFolder('/dev/shm');
  let skew = 0;
  let running, options;
  const server = {
    folder,
    advanceClock: (milliseconds) => void (skew += milliseconds),
    resetClock: () => void (skew = 0),
    /** One request as it goes over the wire. A body that is not text is sent as JSON. */
    async request(method, path, { token, body, headers } = {}) {
      const response = await fetch(`${server.url}/v1/${path}`, {
        method,
        headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
        body: typeof body === 'object' ? JSON.stringify(body) : body,
      });
      const text = await response.text();
      return {
        status: response.status,
        headers: response.headers,
        text,
        body: text && (response.headers.has('content-disposition') ? text : JSON.parse(text)),
      };
    },
  };
  beforeAll(async () => {
    options = serverOptions(data ?? folder, await newDatabase(folder), env);
    running = await startServer({
      ...options,
      clock: { ...systemClock, now: () => Date.now() + skew },
    });
    Object.assign(server, {
      url: running.url,
      services: running.services,
      firstAdmin: running.firstAdmin,
    });
    server.admin = await signIn(server.url, ADMIN);
  });
  afterAll(async () => {
    await running?.stop();
    removeFolder(folder);
    expect(options.errors).toEqual([]);
  });
  return server;
}

/** For `work` every server is online. It is rolled back, so the server's own loops see none of it. */
export async function whileHosting({ services }, work) {
  const db = await services.db.startTransaction().execute();
  db.transaction = () => ({ execute: (inner) => inner(db) });
  try {
    await db.updateTable('servers').set({ status: 'online', remedy: null }).execute();
    return await work({ ...services, db });
  } finally {
    await db.rollback().execute();
  }
}

export async function createBolt(person, input = {}) {
  const { data, jobId } = await person.client.send(boltsApi.create, {
    name: unique('bolt'),
    ...input,
  });
  return { bolt: data, site: data.environments[0], jobId };
}

/** Spares an invitation and its mail. */
export async function addMember({ services }, bolt, person, role, siteIds) {
  const member = {
    bolt_id: bolt.id,
    user_id: person.user.user_id,
    role,
    created_at: timestamp(services),
  };
  await services.db
    .insertInto('bolt_members')
    .values({ ...member, site_ids: siteIds && JSON.stringify(siteIds) })
    .execute();
}
