import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { HOUR } from '../../src/core/rules/dates.ts';
import { getBolt } from '../../src/server/bolts/queries.ts';
import { recordFigures } from '../../src/server/statistics/record.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';

const server = useApiServer();

it("a Bolt's storage is that of the sites it has now, whenever each was measured", async () => {
  const { client } = server.admin;
  const { bolt, site } = await createBolt(server.admin);
  const other = await client.call(api.sites.create, { boltId: bolt.id, title: 'Another' });
  const { server_id } = await getBolt(server.services.db, bolt.id);
  const measure = ({ id }, megabytes) =>
    recordFigures(server.services, server_id, {
      kind: 'figures',
      key: randomUUID(),
      counts: {},
      cdnBytes: {},
      files: { [id]: megabytes * 1024 },
      databases: {},
    });
  const statistics = (range) => client.call(api.statistics.ofBolt, { boltId: bolt.id, range });
  const storage = async () =>
    [await statistics('24h'), await statistics('30d')].map(({ totals }) => totals.storage);

  await measure(other, 20);
  expect((await statistics()).sites.map(({ storage }) => storage)).toEqual([null, 20]);
  server.advanceClock(HOUR);
  await measure(site, 1);
  expect(await storage()).toEqual([21, 21]);

  await watchJob(client, (await client.send(api.sites.delete, { siteId: other.id })).jobId);
  await measure(site, 2);
  expect(await storage()).toEqual([2, 2]);
});
