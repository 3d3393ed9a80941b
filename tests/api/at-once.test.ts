import { describe, expect, inject, onTestFinished, test, vi } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { AgentRefusal } from '../../src/host/operations.ts';
import { Lease, tryLease } from '../../src/server/db/leases.ts';
import { makeLive } from '../../src/server/desired/changes.ts';
import { leaseName } from '../../src/server/desired/records.ts';
import { startServer } from '../../src/server/server.ts';
import { answerAsAgent } from '../support/agent-answers.ts';
import { createBolt, newDatabase, serverOptions, useApiServer } from '../support/api-server.ts';

const server = useApiServer({ PANEL_TAKEOVER_SECONDS: '6' });
const sixTimes = (op, input) =>
  Promise.allSettled(Array.from({ length: 6 }, () => server.admin.client.call(op, input)));
const worked = (results) => results.flatMap(({ value }) => value ?? []);

test('the same backup, asked for six times at once, is one job', async () => {
  const { site } = await createBolt(server.admin);
  const jobs = worked(await sixTimes(api.backups.create, { siteId: site.id }));
  expect([jobs.length, new Set(jobs.map(({ id }) => id)).size]).toEqual([6, 1]);
});

test.each([
  ['block', api.blocks.blockIp, { ipAddress: '192.0.2.7', reason: 'Floods' }],
  ['server', api.servers.create, { hostname: 'twin.example.com' }],
])('the same %s, made six times at once, is made once', async (_name, op, input) => {
  const results = await sixTimes(op, input);
  expect(results.map(({ reason }) => reason?.status ?? 'made').sort()).toEqual([
    422,
    422,
    422,
    422,
    422,
    'made',
  ]);
});

test('work under a lease that another has taken is stopped, and can write nothing more', async () => {
  const { services } = server;
  const lease = await tryLease(services, ['taken']);
  onTestFinished(() => lease.release());
  const write = () => lease.fence(services).db.updateTable('servers').set({ hidden: 0 }).execute();
  await write();
  await services.db.deleteFrom('leases').where('name', '=', 'taken').execute();
  await expect.poll(() => lease.signal.aborted).toBe(true);
  await expect(write()).rejects.toThrow('lost its lease');
});

describe('a new site that is refused', () => {
  const refuse = () => Promise.reject(new AgentRefusal('No room.'));

  test('is not put on the machine by a reconciler that was waiting to push it', async () => {
    const [held, waiting] = [[], []];
    const agent = answerAsAgent({
      applySite({ id }) {
        agent.applySite = () => held.push(id);
        waiting.push({ kind: 'site', id });
        return refuse();
      },
    });
    // The reconciler gets the site's lease the moment that it is free.
    const { release } = Lease.prototype;
    const spy = vi.spyOn(Lease.prototype, 'release').mockImplementation(async function () {
      await release.call(this);
      if (waiting.some((ref) => this.names.includes(leaseName(ref))))
        await makeLive(server.services, waiting.pop());
    });
    onTestFinished(() => spy.mockRestore());
    await expect(createBolt(server.admin)).rejects.toThrow('No room.');
    expect([waiting, held]).toEqual([[], []]);
  });

  test('keeps its records if an earlier push, whose answer was lost, has put it there', async () => {
    const held = {};
    answerAsAgent({
      applySite({ id, revision }) {
        held[id] = revision;
        return refuse();
      },
      inventory: () => ({ site: held }),
    });
    const { data, pending } = await server.admin.client.send(api.bolts.create, { name: 'Kept' });
    expect([pending, held]).toEqual(['No room.', { [data.environments[0].id]: 1 }]);
  });
});

// An SQLite file has one server.
if (inject('postgresUrl'))
  test('replicas that start together on an empty database make one admin and one server', async () => {
    const options = serverOptions(server.folder, await newDatabase(server.folder));
    const replicas = await Promise.all([1, 2, 3].map(() => startServer(options)));
    onTestFinished(() => Promise.all(replicas.map((replica) => replica.stop())));
    const ids = (table) => replicas[0].services.db.selectFrom(table).select('id').execute();
    expect(replicas.filter(({ firstAdmin }) => firstAdmin)).toHaveLength(1);
    expect([await ids('users'), await ids('servers'), options.errors]).toEqual([
      [{ id: 1 }],
      [{ id: 1 }],
      [],
    ]);
  });
