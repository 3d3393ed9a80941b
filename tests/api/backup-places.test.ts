import { expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { keeperOf, readerOf } from '../../src/server/backups/places.ts';
import { findBackup } from '../../src/server/backups/queries.ts';
import { recordBackup, recordFor } from '../../src/server/backups/take.ts';
import { getSite } from '../../src/server/sites/queries.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { unique } from '../support/people.ts';
import { asAdmin, refusalOf } from '../support/staff.ts';

const server = useApiServer();
const call = asAdmin(server);

function setPlace(id, backup_place) {
  return server.services.db
    .updateTable('servers')
    .set({ backup_place })
    .where('id', '=', id)
    .execute();
}

/** A backup that a server has made of a Bolt which is on the first one now. */
async function leftBehind(place = null) {
  const { services } = server;
  const { id: serverId } = await call(api.servers.create, {
    hostname: `${unique('web')}.example.com`,
  });
  await setPlace(serverId, place);
  const site = await getSite(services.db, (await createBolt(server.admin)).site.id);
  const values = await recordFor(services, site, 'manual', []);
  const backupId = await recordBackup(services, {
    ...values,
    snapshot: 'abcd1234',
    server_id: serverId,
  });
  return { serverId, backupId, siteId: site.id };
}

test.each([null, 'a bucket of its own'])(
  'a server with the only copy of a backup (in %s) is deleted only on purpose',
  async (place) => {
    const { serverId, backupId, siteId } = await leftBehind(place);
    expect(await refusalOf(call(api.servers.delete, { serverId }))).toMatchObject({
      status: 409,
      message: expect.stringContaining('No other server can reach 1 backup'),
    });
    expect(await call(api.servers.show, { serverId })).toMatchObject({ backupCount: 1 });
    await call(api.servers.delete, { serverId, forgetBackups: true });
    expect(await refusalOf(call(api.backups.show, { backupId }))).toMatchObject({ status: 404 });
    expect((await getSite(server.services.db, siteId)).backed_up_at).toBe(null);
  },
);

test("in a shared place the Bolt's own server prunes, and a backup outlives the one that made it", async () => {
  const { db } = server.services;
  const { serverId, backupId } = await leftBehind('shared');
  expect((await keeperOf(db, serverId, 1)).id).toBe(serverId);
  await setPlace(1, 'shared');
  expect((await keeperOf(db, serverId, 1)).id).toBe(1);
  await call(api.servers.delete, { serverId });
  expect((await readerOf(db, await findBackup(db, backupId))).id).toBe(1);
});

test('no site is recovered on a server that is not online', async () => {
  const { serverId } = await leftBehind();
  expect(await refusalOf(call(api.servers.recover, { serverId }))).toMatchObject({
    status: 409,
    message: expect.stringContaining('Have its replacement join first.'),
  });
});
