import { X509Certificate } from 'node:crypto';
import { afterEach, describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { JOIN_TOKEN_HOURS } from '../../src/core/api/servers.ts';
import { DAY, HOUR } from '../../src/core/rules/dates.ts';
import { CAUSES } from '../../src/server/alerts/causes.ts';
import { orderRecovery } from '../../src/server/backups/whole-cloud.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { joinInput } from '../support/joining.ts';
import { createUser, unique } from '../support/people.ts';
import { asAdmin, refusalOf } from '../support/staff.ts';

const server = useApiServer({
  PANEL_LOCATIONS: '[{id: north, name: North}, {id: south, name: South}]',
});
const call = asAdmin(server);
const create = (input) =>
  call(api.servers.create, { hostname: `${unique('web')}.example.com`, ...input });
const join = async (input) => {
  const { status, body, text } = await server.request('POST', 'servers/join', { body: input });
  return { status, text, ...body.data };
};

afterEach(() => server.resetClock());

describe('a join token', () => {
  test('gives a certificate that can only serve, once, and is stored nowhere', async () => {
    const { id, joinToken, joinCommand } = await create();
    expect(joinCommand).toMatch(new RegExp(`^panel install --url http\\S+ --join ${joinToken}$`));
    const answers = await Promise.all([1, 2, 3].map(() => join(joinInput(` ${joinToken}\r\n`))));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 422, 422]);
    expect(answers.find(({ status }) => status === 422).text).toMatch(/was used at .* works once/);

    const granted = answers.find(({ status }) => status === 200);
    const certificate = new X509Certificate(granted.certificate);
    expect(granted.serverId).toBe(id);
    expect(certificate.verify(new X509Certificate(granted.authority).publicKey)).toBe(true);
    expect(certificate.keyUsage).toEqual(['1.3.6.1.5.5.7.3.1']);
    expect(await call(api.servers.show, { serverId: id })).toMatchObject({ connection: 'tls' });
    for (const table of ['join_tokens', 'audit_entries']) {
      const rows = await server.services.db.selectFrom(table).selectAll().execute();
      expect(JSON.stringify(rows)).not.toContain(joinToken);
    }
  });

  test('that is wrong, replaced or expired is refused with its cause', async () => {
    const { id, joinToken: first } = await create();
    const { joinToken } = await call(api.servers.token, { serverId: id });
    expect((await join(joinInput('bpj_0'))).text).toContain('has made no such join token');
    expect((await join(joinInput(first))).text).toContain('expired or was replaced');
    server.advanceClock(JOIN_TOKEN_HOURS * HOUR);
    expect((await join(joinInput(joinToken))).text).toContain('expired or was replaced');
  });

  test('is not spent on a request that is refused', async () => {
    const { joinToken } = await create();
    const refusal = async (change) => (await join({ ...joinInput(joinToken), ...change })).text;
    expect(await refusal({ publicKey: 'key' })).toContain('must be a P-256 key');
    expect(await refusal(joinInput(joinToken, 'P-384'))).toContain('must be a P-256 key');
    expect(await refusal({ address: 'a b' })).toContain('an IP address or a host name');
    expect(await refusal({ formerServerId: 1 })).toContain('belongs to server 1');
    expect(await refusal({ formerAuthority: 'other' })).toContain('has joined another panel');
    expect((await join(joinInput(joinToken))).status).toBe(200);
  });

  test('ends when its server is revoked', async () => {
    const { id: serverId, joinToken } = await create();
    expect(await refusalOf(call(api.servers.revoke, { serverId }))).toMatchObject({ status: 409 });
    await join(joinInput(joinToken));
    const spare = await call(api.servers.token, { serverId });
    expect(await call(api.servers.revoke, { serverId })).toMatchObject({
      connection: 'revoked',
      status: 'offline',
    });
    expect((await join(joinInput(spare.joinToken))).status).toBe(422);
  });
});

test("an agent's certificate that has gone unrenewed for a month raises an alert", async () => {
  const { hostname, joinToken } = await create();
  await join(joinInput(joinToken));
  const texts = async () =>
    (await CAUSES.certificate_expiring(server.services)).map(({ text }) => text).join('\n');
  server.advanceClock(59 * DAY);
  expect(await texts()).toBe('');
  server.advanceClock(2 * DAY);
  expect(await texts()).toContain(`${hostname}: Its agent's certificate has not been renewed.`);
});

describe('placement', () => {
  const facts = {
    system: '',
    processor: '',
    cores: 1,
    threads: 1,
    load: 0,
    memoryFree: 0,
    storage: 100,
    versions: {},
    stoppedDaemons: [],
  };

  /** The record of a machine that has hosted, with what it last reported. */
  async function reported({ memory = 4096, storageFree = 50, ...input }) {
    const { id } = await create({ location: 'south', ...input });
    const report = JSON.stringify({ facts: { ...facts, memory, storageFree }, downSites: [] });
    await server.services.db
      .updateTable('servers')
      .set({ was_ready: 1, facts: report })
      .where('id', '=', id)
      .execute();
    return id;
  }

  test('fills machines by their memory, and passes over those that are full or set aside', async () => {
    const person = await createUser(server);
    const place = async () => {
      const { bolt } = await createBolt(person, { location: 'south', site: false });
      const bolts = server.services.db.selectFrom('bolts').select('server_id');
      return (await bolts.where('id', '=', bolt.id).executeTakeFirst()).server_id;
    };
    for (const flags of [{ hidden: true }, { dedicated: true }, { isPublic: false }])
      await reported(flags);
    const lowOnDisk = await reported({ storageFree: 1, maxBolts: 1 });
    const small = await reported({ maxBolts: 2 });
    const large = await reported({ memory: 3 * 4096, maxBolts: 4 });

    const placed = [];
    for (let count = 0; count < 7; count++) placed.push(await place());
    expect(placed).toEqual([small, large, large, large, small, large, lowOnDisk]);
    await expect(place()).rejects.toThrow('No shared server takes new Bolts now.');
    await expect(createBolt(server.admin, { serverId: small })).rejects.toThrow(
      'This server is full: it takes 2 Bolts.',
    );

    await call(api.servers.update, { serverId: small, maxBolts: '' });
    const { site } = await createBolt(person, { location: 'south' });
    const { hostname, internalName } = await call(api.sites.show, { siteId: site.id });
    expect(hostname).toBe(`${internalName}.s${small}.localhost`);
    for (const name of [`shop-999.s${small}.localhost`, 's77.localhost'])
      await expect(call(api.domains.create, { siteId: site.id, name })).rejects.toThrow('reserved');
  });
});

test('a restore of the platform overwrites no site of a first machine that has joined', async () => {
  const { db } = server.services;
  const { site } = await createBolt(server.admin, { serverId: 1 });
  const { joinToken } = await call(api.servers.token, { serverId: 1 });
  await join(joinInput(joinToken));
  expect(await orderRecovery(server.services)).toBe(0);
  const lost = db.selectFrom('sites').select('lost_at').where('id', '=', site.id);
  const first = db.selectFrom('servers').select('data_id').where('id', '=', 1);
  expect([await lost.execute(), await first.execute()]).toEqual([
    [{ lost_at: null }],
    [{ data_id: 'unsure' }],
  ]);
});
