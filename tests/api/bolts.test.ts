import { describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { createUser } from '../support/people.ts';

const server = useApiServer({
  PANEL_LOCATIONS: '[{id: oslo-no, name: Oslo}, {id: lima-pe, name: Lima}]',
});

const titles = async ({ client }, filter = {}) =>
  (await client.call(api.sites.list, filter)).rows.map((site) => site.title);
const succeeded = async (calls) =>
  (await Promise.allSettled(calls)).filter(({ status }) => status === 'fulfilled');

describe('a new Bolt', () => {
  test('has a first site and a term, and waits for a server with the remedy', async () => {
    const person = await createUser(server);
    const { data, pending } = await person.client.send(api.bolts.create, {
      name: ' shop ',
      plan: 'PRO',
      period: 'year',
      location: 'Oslo',
    });
    expect(data).toMatchObject({
      name: 'shop',
      plan: 'pro',
      location: 'oslo-no',
      status: 'waiting',
      customerId: person.user.account_id,
    });
    expect(
      new Date(data.termEnd).getUTCFullYear() - new Date(data.termStart).getUTCFullYear(),
    ).toBe(1);
    expect(data.environments).toMatchObject([
      { title: 'shop site', status: 'waiting', notice: expect.stringContaining('panel agent') },
    ]);
    expect(pending).toContain('panel agent');
  });

  test.each([
    [{ name: '' }, { name: 'The Bolt name cannot be empty' }],
    [{ name: 'ÆRLIG' }, { name: 'This account already has a Bolt of that name.' }],
    [
      { plan: 'gold' },
      {
        plan: 'There is no plan "gold" to choose. Choose one of: free, pro, business, scale, enterprise',
      },
    ],
    [
      { location: 'lima-pe' },
      { location: 'There is no location "lima-pe" to choose. Choose one of: oslo-no' },
    ],
    [{ wordpress: true, site: false }, { wordpress: 'WordPress needs a site to be installed in.' }],
    [
      { wordpress: true, adminEmail: 'nope' },
      { adminEmail: 'Please enter a valid email address.' },
    ],
  ])('%j is refused by validate and create alike, and nothing is made', async (input, fields) => {
    const person = await createUser(server);
    await createBolt(person, { name: 'ærlig' });
    for (const op of [api.bolts.validate, api.bolts.create]) {
      await expect(person.client.call(op, { name: 'valid name', ...input })).rejects.toMatchObject({
        status: 422,
        fields,
      });
    }
    expect(await titles(person)).toEqual(['ærlig site']);
  });

  test('is made once, however many ask at the same time', async () => {
    const person = await createUser(server);
    const four = (input) => Array.from({ length: 4 }, () => createBolt(person, input));
    expect(await succeeded(four({ name: 'racing' }))).toHaveLength(1);
    const repeats = await Promise.all(four({ name: 'repeated', requestKey: 'k', wordpress: true }));
    expect(new Set(repeats.map(({ bolt, jobId }) => `${bolt.id} ${jobId}`)).size).toBe(1);
  });

  test('goes to another customer only when staff say so', async () => {
    const [one, other] = [await createUser(server), await createUser(server)];
    const customerId = other.user.account_id;
    await expect(createBolt(one, { customerId })).rejects.toMatchObject({ status: 403 });
    await createBolt(server.admin, { name: 'A present', customerId });
    expect(await titles(other)).toEqual(['A present']);
  });
});

describe('sites', () => {
  test("stop at the plan's limit, which the provider's own account has not", async () => {
    const fill = async (person) => {
      const { bolt } = await createBolt(person);
      const made = await succeeded(
        [1, 2, 3, 4].map((n) =>
          person.client.call(api.sites.create, { boltId: bolt.id, title: `Number ${n}` }),
        ),
      );
      return [
        made.length,
        (await person.client.call(api.bolts.show, { boltId: bolt.id })).limit_reached,
      ];
    };
    expect(await fill(await createUser(server))).toEqual([2, true]);
    expect(await fill(server.admin)).toEqual([4, false]);
  });

  test('are sorted, searched literally, and found by any of their names', async () => {
    const person = await createUser(server);
    const { bolt, site } = await createBolt(person, { name: 'mid' });
    for (const title of ['Zebra 100%', 'Ärger_shop'])
      await person.client.call(api.sites.create, { boltId: bolt.id, title });
    expect(await titles(person, { sort: 'date', direction: 'desc' })).toEqual([
      'Ärger_shop',
      'Zebra 100%',
      'mid site',
    ]);
    expect((await titles(person, {})).slice(0, 2)).toEqual(['mid site', 'Zebra 100%']);
    expect([await titles(person, { q: '%' }), await titles(person, { q: 'äRGER_' })]).toEqual([
      ['Zebra 100%'],
      ['Ärger_shop'],
    ]);
    for (const name of [
      'MID SITE',
      'mid',
      site.internalName,
      site.hostname,
      `${site.internalHttpsUrl}/cart`,
    ]) {
      expect(await titles(person, { name }), name).toEqual(['mid site']);
    }
  });

  test("cannot take a sibling's name, and then nothing changes", async () => {
    const { bolt, site } = await createBolt(server.admin, { name: 'First one' });
    await server.admin.client.call(api.sites.create, { boltId: bolt.id, title: 'Second one' });
    const rename = server.admin.client.call(api.sites.update, {
      siteId: site.id,
      title: 'second ONE',
      state: 'staging',
    });
    await expect(rename).rejects.toMatchObject({
      fields: { title: 'This Bolt already has a site of that name.' },
    });
    expect(await server.admin.client.call(api.sites.show, { siteId: site.id })).toMatchObject({
      title: 'First one',
      state: 'production',
    });
  });
});

describe('with no server ever ready', () => {
  test('a job waits, and can be canceled and retried', async () => {
    const { client } = server.admin;
    const { jobId, site } = await createBolt(server.admin, { wordpress: true });
    expect(await watchJob(client, jobId)).toMatchObject({
      status: 'pending',
      waitingForServer: expect.stringContaining('panel agent'),
    });
    await expect(client.call(api.sites.installWordpress, { siteId: site.id })).rejects.toThrow(
      `Job ${jobId} is at work`,
    );
    await expect(client.call(api.jobs.retry, { jobId })).rejects.toMatchObject({ status: 409 });
    expect((await client.call(api.jobs.cancel, { jobId })).status).toBe('canceled');
    expect((await client.call(api.jobs.retry, { jobId })).status).toBe('pending');
  });

  test('a Bolt can still be deleted, which cancels its jobs and frees its name', async () => {
    const person = await createUser(server);
    const { bolt, jobId } = await createBolt(person, { name: 'short-lived', wordpress: true });
    await expect(person.client.call(api.bolts.erase, { boltId: bolt.id })).rejects.toThrow(
      'Delete it first',
    );
    await person.client.call(api.bolts.delete, { boltId: bolt.id, cancelImmediately: true });
    const deletion = await person.client.call(api.bolts.erase, { boltId: bolt.id });
    expect((await watchJob(person.client, deletion.id)).status).toBe('completed');
    expect((await watchJob(person.client, jobId)).status).toBe('canceled');
    expect(await titles(person)).toEqual([]);
    expect((await createBolt(person, { name: 'short-lived' })).bolt.id).toBeGreaterThan(bolt.id);
  });
});
