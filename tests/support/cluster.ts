import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, inject } from 'vitest';
import { waitUntil } from '../../src/system/waiting.ts';
import { newDatabase } from './api-server.ts';
import { Network } from './network.ts';
import { Platform } from './platform.ts';
import { freePort } from './ports.ts';
import { visit } from './visit.ts';

const LOCATIONS = ['north', 'south'];

/** A hosting machine in a network namespace. `cutOff` drops all its packets, visitors' too. */
class Machine {
  constructor(cluster, location, env) {
    const { within, ...host } = cluster.network.addHost();
    Object.assign(this, host, { cluster, location, within });
    const ports = { PANEL_HTTP_PORT: '8080', PANEL_HTTPS_PORT: '8443', PANEL_SSH_PORT: '2222' };
    this.platform = new Platform({ PANEL_HOST: this.ip, ...ports, ...env }, { within });
  }

  async create() {
    const { id, joinToken } = await this.cluster.panel.json(
      `staff servers create ${this.location}.example.com --location ${this.location}`,
    );
    this.id = id;
    await this.start('--url', this.cluster.panel.url, '--join', joinToken);
    await this.becomes('online');
  }

  async start(...args) {
    this.agent = await this.platform.launch('agent', ...args);
  }

  show() {
    return this.cluster.panel.json(`staff servers show ${this.id}`);
  }

  async becomes(status) {
    const reached = await waitUntil(async () => (await this.show()).status === status, 60_000);
    assert.ok(reached, `${this.location} is not ${status}: ${(await this.show()).notice}`);
  }

  /** A visitor's request that DNS has led to this machine. */
  visit(address, options) {
    return visit(address, { host: this.ip, ...options });
  }
}

/** Two replicas on PostgreSQL and two machines, for the whole file. `panel` is the first replica. */
export function useCluster(env = {}) {
  const cluster = { replicas: [], machines: [] };

  /** Each has a data folder of its own, and shares only the database and the key. */
  cluster.addReplica = async (own = {}) => {
    const replica = new Platform({ ...cluster.env, ...own });
    cluster.replicas.push(replica);
    mkdirSync(replica.data, { mode: 0o711 });
    writeFileSync(join(replica.data, 'secret.key'), cluster.key, { mode: 0o600 });
    return replica.serve('--no-agent');
  };

  beforeAll(async () => {
    cluster.network = new Network(inject('bridge'));
    cluster.key = randomBytes(32).toString('hex');
    cluster.databaseUrl = env.PANEL_DATABASE_URL ?? (await newDatabase(''));
    const port = String(await freePort());
    cluster.env = {
      PANEL_HOST: cluster.network.ip,
      PANEL_PUBLIC_URL: `http://${cluster.network.ip}:${port}`,
      PANEL_DATABASE_URL: cluster.databaseUrl,
      PANEL_LOCATIONS: JSON.stringify(LOCATIONS.map((id) => ({ id, name: id }))),
      ...env,
    };
    cluster.panel = await cluster.addReplica({ PANEL_PORT: port });
    const ofMachines = { ...env, PANEL_DATABASE_URL: '' };
    const second = cluster.addReplica();
    // One after the other, so that their ids are the same in every run.
    for (const location of LOCATIONS) {
      cluster.machines.push(new Machine(cluster, location, ofMachines));
      await cluster.machines.at(-1).create();
    }
    await second;
  });

  afterAll(async () => {
    // The replicas first, which would otherwise see their machines go.
    await Promise.all(cluster.replicas.map((replica) => replica.remove()));
    await Promise.all(cluster.machines.map(({ platform }) => platform.remove()));
    cluster.network?.remove();
  });

  /** What replicas and agents have logged as errors. */
  cluster.loggedErrors = () =>
    [...cluster.replicas, ...cluster.machines.map(({ platform }) => platform)].flatMap((each) =>
      each.loggedErrors(),
    );

  return cluster;
}
