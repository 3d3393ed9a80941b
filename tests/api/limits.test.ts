import { randomUUID } from 'node:crypto';
import { afterEach, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { usageView } from '../../src/core/views/statistics.ts';
import { getBolt } from '../../src/server/bolts/queries.ts';
import { timestamp } from '../../src/server/services.ts';
import { recordFigures } from '../../src/server/statistics/record.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';

const PLAN = {
  id: 'small',
  name: 'Small',
  price: 0,
  sites: 5,
  storage: 1000,
  dynamicRequests: 0.001,
};
const server = useApiServer({ PANEL_PLANS: JSON.stringify([PLAN]) });
afterEach(() => server.resetClock());

/** A new Bolt. `store` and `serve` report its figures as a machine would, and give the mails that follow. */
async function watchedBolt() {
  const { services, admin } = server;
  const { bolt, site } = await createBolt(admin);
  const { server_id } = await getBolt(services.db, bolt.id);
  const mails = () => services.db.selectFrom('mails').selectAll().orderBy('id').execute();
  const report = async (figures) => {
    const before = (await mails()).length;
    const nothing = { counts: {}, cdnBytes: {}, files: {}, databases: {} };
    await recordFigures(services, server_id, {
      kind: 'figures',
      key: randomUUID(),
      ...nothing,
      ...figures,
    });
    return (await mails())
      .slice(before)
      .map(({ subject }) => subject.replace(`${bolt.name} has used `, ''));
  };
  return {
    bolt,
    store: (megabytes) => report({ files: { [site.id]: megabytes * 1024 } }),
    serve: (dynamic) =>
      report({ counts: { [`${site.id} ${timestamp(services).slice(0, 13)}`]: { dynamic } } }),
    lastMail: async () => services.secrets.open((await mails()).at(-1).body),
    notice: async () =>
      usageView.notice(await admin.client.call(api.statistics.boltUsage, { boltId: bolt.id })),
  };
}

it('storage is warned of once at each threshold, and again only after it has fallen well below', async () => {
  const { store, lastMail } = await watchedBolt();
  const [nearly, full] = ['80% of its storage', '100% of its storage'];
  for (const [megabytes, ...mails] of [
    [799],
    [800, nearly],
    [750],
    [999],
    [1000, full],
    [950],
    [1200],
    [850],
    [1001, full],
    [699],
    [810, nearly],
  ])
    expect(await store(megabytes), `at ${megabytes} MB`).toEqual(mails);
  expect(await lastMail()).toContain('It has used 810 MB of 1,000 MB.');
});

it('dynamic requests are warned of once at each threshold in each usage month', async () => {
  const { serve } = await watchedBolt();
  const [nearly, full] = [80, 100].map(
    (percent) => `${percent}% of its dynamic requests for this month`,
  );
  for (const [more, ...mails] of [[799], [1, nearly], [199], [1, full], [5000]])
    expect(await serve(more), `after ${more} more`).toEqual(mails);
  server.advanceClock(32 * DAY);
  expect(await serve(799)).toEqual([]);
  expect(await serve(500)).toEqual([full]);
  expect(await serve(1)).toEqual([]);
});

it('the notice tells nearly full from full', async () => {
  const { store, serve, notice } = await watchedBolt();
  await store(799.9);
  expect(await notice()).toBeNull();
  await store(999.9);
  await serve(800);
  expect(await notice()).toBe(
    'The Bolt has used at least 80% of its storage and dynamic requests.',
  );
  await store(1000);
  expect(await notice()).toBe(
    'The Bolt has used all of its storage and at least 80% of its dynamic requests. Nothing more can be added.',
  );
});

it('with its machine away, a Bolt is judged by its last sizes', async () => {
  const { bolt, store } = await watchedBolt();
  const addSite = () =>
    server.admin.client.call(api.sites.create, { boltId: bolt.id, title: 'Another' });
  await store(1500);
  await expect(addSite()).rejects.toMatchObject({
    status: 409,
    message: expect.stringContaining('it uses 1,500 MB of 1,000 MB'),
  });
  await store(999);
  expect(await addSite()).toMatchObject({ title: 'Another' });
});
