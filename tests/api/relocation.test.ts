import { expect, onTestFinished, test, vi } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { MINUTE } from '../../src/core/rules/dates.ts';
import { MEBIBYTE } from '../../src/core/rules/units.ts';
import { boltsView } from '../../src/core/views/bolts.ts';
import { getBolt } from '../../src/server/bolts/queries.ts';
import { cancelJobs, enqueueJob } from '../../src/server/jobs/enqueue.ts';
import { STAFF_PLACE } from '../../src/server/jobs/queries.ts';
import { checkMove, checkRoom } from '../../src/server/relocation/checks.ts';
import { claimBolt, moveJob } from '../../src/server/relocation/move-job.ts';
import { switchServers } from '../../src/server/relocation/switch.ts';
import { serverForMove } from '../../src/server/servers/placement.ts';
import { answerAsAgent } from '../support/agent-answers.ts';
import { createBolt, useApiServer, whileHosting } from '../support/api-server.ts';
import { recordForward } from '../support/forwards.ts';
import { createUser, unique } from '../support/people.ts';
import { asAdmin, refusalOf } from '../support/staff.ts';

const server = useApiServer();
const call = asAdmin(server);

const php = (version, ...names) =>
  JSON.stringify([{ version, extensions: names.map((name) => ({ name, enabled: true })) }]);
const HOSTING = {
  status: 'online',
  ip: '192.0.2.1',
  http_port: 80,
  https_port: 443,
  php_runtimes: php('8.2', 'gd'),
};

/** What is said of a move between two servers that are alike but for `differences`. */
async function verdict(differences, acceptDifferences = false) {
  const { bolt } = await createBolt(server.admin);
  const { id: toId } = await call(api.servers.create, { hostname: `${unique('web')}.example.com` });
  // In one transaction, since the panel would soon find that neither has an agent.
  const check = async (db) => {
    const servers = db.updateTable('servers');
    await servers.set(HOSTING).where('id', '=', bolt.serverId).execute();
    await servers
      .set({ ...HOSTING, ...differences })
      .where('id', '=', toId)
      .execute();
    const order = { toId, acceptDifferences };
    return checkMove({ ...server.services, db }, await getBolt(db, bolt.id), order);
  };
  return server.services.db
    .transaction()
    .execute(check)
    .catch(({ message }) => message);
}

test.each([
  [{ status: 'offline' }, /is not online/],
  [{ https_port: 8443 }, /serves on the ports 80 and 8443/],
  [{ php_runtimes: php('8.3', 'gd') }, /runs PHP 8.2, which \S+ lacks/],
  [{ php_runtimes: php('8.2') }, /uses PHP extensions that \S+ lacks: gd\./],
  [{ max_bolts: 0 }, /This server is full/],
  [{ ip: null }, /has no address that visitors could be sent to/],
])('a move to a server with %j is refused, even if differences are accepted', async (to, why) => {
  expect(await verdict(to, true)).toMatch(why);
});

test('a move to a legacy server must be accepted', async () => {
  expect(await verdict({})).toEqual([]);
  expect(await verdict({ is_legacy: 1 })).toMatch(/is a legacy server.*Accept that/);
  expect(await verdict({ is_legacy: 1 }, true)).toEqual([expect.stringContaining('legacy')]);
});

test.each([
  [{ maxBolts: 1 }, 'This server is full: it takes 1 Bolt.'],
  [{ dedicated: true }, 'This server is dedicated to another customer.'],
])('a Bolt that moves to a server with %j holds its place until the move ends', async (to, why) => {
  const { services } = server;
  const { db } = services;
  const hostname = `${unique('web')}.example.com`;
  const { id: serverId } = await call(api.servers.create, { hostname, ...to });
  const moving = await getBolt(db, (await createBolt(await createUser(server))).bolt.id);
  const other = await getBolt(db, (await createBolt(server.admin)).bolt.id);
  const order = { title: 'Move', input: {}, place: STAFF_PLACE, serverId, locks: [] };
  const jobId = await enqueueJob(services, moveJob, order);
  await claimBolt(db, moving.id, jobId, serverId);

  const create = () => call(api.bolts.create, { name: unique('bolt'), serverId });
  await expect(create()).rejects.toThrow(why);
  await expect(call(api.relocation.move, { boltId: other.id, serverId })).rejects.toThrow(why);
  expect(await serverForMove(db, moving, serverId)).toMatchObject({ hostname });
  await cancelJobs(services, 'id', jobId);
  expect(await create()).toMatchObject({ serverId });
});

test('a Bolt shows its move until that ends, and only staff learn the servers', async () => {
  const { services } = server;
  const owner = await createUser(server);
  const { bolt } = await createBolt(owner);
  const hostname = `${unique('web')}.example.com`;
  const { id: serverId } = await call(api.servers.create, { hostname });
  const from = await call(api.servers.show, { serverId: bolt.serverId });
  const order = { title: 'Move', input: {}, place: STAFF_PLACE, serverId, locks: [] };
  const jobId = await enqueueJob(services, moveJob, order);
  await claimBolt(services.db, bolt.id, jobId, serverId);
  const lines = async ({ client }) => {
    // No server is online here.
    const row = {
      ...(await client.call(api.bolts.show, { boltId: bolt.id })),
      status: 'online',
      notice: null,
    };
    const texts = boltsView.details.map((column) => [column.label, column.text(row)]);
    return { ...Object.fromEntries(texts), notice: boltsView.notice(row) };
  };

  expect(await lines(server.admin)).toMatchObject({
    Status: 'moving',
    Server: `${from.hostname}, moving to ${hostname}`,
  });
  expect(await lines(owner)).toMatchObject({
    Status: 'moving',
    Server: '-',
    notice: expect.stringContaining('is being moved to another server'),
  });
  await cancelJobs(services, 'id', jobId);
  expect(await lines(server.admin)).toMatchObject({
    Status: 'online',
    Server: from.hostname,
    notice: null,
  });
});

test('a pause is called off after 10 minutes, and the old server writes again', async () => {
  const { bolt } = await createBolt(server.admin);
  const { id: toId } = await call(api.servers.create, { hostname: `${unique('web')}.example.com` });
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const { resumeBolt } = answerAsAgent({
    quietBolt(_pause, signal) {
      const [timeOut] = timers.mock.calls.findLast(([, delay]) => delay === 10 * MINUTE);
      timeOut();
      signal.throwIfAborted();
    },
    resumeBolt: vi.fn(),
  });
  await whileHosting(server, async (services) => {
    const { db } = services;
    const input = { boltId: bolt.id, fromId: bolt.serverId, toId };
    const order = { title: 'Move', input, place: STAFF_PLACE, serverId: toId, locks: [] };
    const id = await enqueueJob(services, moveJob, order);
    await claimBolt(db, bolt.id, id, toId);
    await db.updateTable('servers').set(HOSTING).execute();
    const job = { ...services, id, input, signal: new AbortController().signal };
    await expect(switchServers(job)).rejects.toThrow('took longer than 10 minutes');
    expect(await getBolt(db, bolt.id)).toMatchObject({ server_id: bolt.serverId, move_key: null });
  });
  expect(resumeBolt).toHaveBeenCalledOnce();
});

test('a move needs a fifth more room than the Bolt takes, and 512 MB to spare', async () => {
  const { db } = server.services;
  const { bolt, site } = await createBolt(server.admin);
  await db
    .updateTable('sites')
    .set({ files_size: 1000 * 1024 })
    .where('id', '=', site.id)
    .execute();
  const room = (megabytes) =>
    refusalOf(checkRoom(db, bolt.id, { hostname: 'web2' }, megabytes * MEBIBYTE));
  expect(await room(1712)).toBe('not refused');
  expect((await room(1711)).message).toMatch(/^The Bolt needs .*, and web2 has .* free/);
});

test('a server forwards to at most 20 others', async () => {
  const { db } = server.services;
  const forwardToNewServer = async () => {
    const { bolt, site } = await createBolt(server.admin);
    const { serverId } = await recordForward(server, site);
    // The other way round: the Bolt has left the first server for the new one.
    await db
      .updateTable('departures')
      .set({ server_id: bolt.serverId })
      .where('bolt_id', '=', bolt.id)
      .execute();
    await db.updateTable('bolts').set({ server_id: serverId }).where('id', '=', bolt.id).execute();
  };
  onTestFinished(() => db.deleteFrom('departures').execute());
  for (let count = 1; count < 20; count++) await forwardToNewServer();
  expect(await verdict({})).toEqual([]);
  await forwardToNewServer();
  expect(await verdict({})).toMatch(/forwards to 20 servers already/);
});

test("deleting a server that a Bolt has left ends the trust in that server's forwards", async () => {
  const { db } = server.services;
  const { bolt, site } = await createBolt(server.admin);
  const { serverId, forwardId } = await recordForward(server, site);
  const forward_key = server.services.secrets.seal('0'.repeat(64));
  await db.updateTable('bolts').set({ forward_key }).where('id', '=', bolt.id).execute();
  await call(api.relocation.endForward, { forwardId });
  await call(api.servers.delete, { serverId });
  expect((await getBolt(db, bolt.id)).forward_key).toBeNull();
});
