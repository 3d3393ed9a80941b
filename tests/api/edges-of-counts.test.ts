// The counts of docs/limits.md that the server holds, each at its edge and just past it.
import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { recordBackup, recordFor } from '../../src/server/backups/take.ts';
import { callCloudflare } from '../../src/server/cdn/cloudflare-api.ts';
import { recordRun } from '../../src/server/cronjobs/runs.ts';
import { runnableJobs } from '../../src/server/jobs/runnable.ts';
import { timestamp } from '../../src/server/services.ts';
import { getSite } from '../../src/server/sites/queries.ts';
import { handOver } from '../support/site-mail.ts';
import {
  address,
  books,
  call,
  CRONJOB,
  db,
  newest,
  server,
  site,
  useEdgeScene,
} from './edge-scene.ts';

useEdgeScene();

/** Copies the table's newest row, since making each through the API would take long. */
async function copyNewest(table, count, change = () => ({})) {
  const row = { ...(await newest(table)), id: undefined };
  const rows = Array.from({ length: count }, (_none, n) => ({ ...row, ...change(n) }));
  while (rows.length > 0) await db.insertInto(table).values(rows.splice(0, 1000)).execute();
}

describe('a count', () => {
  const named =
    (...columns) =>
    (n) =>
      Object.fromEntries(columns.map((column) => [column, `copy${site.id}-${n}.example.com`]));
  const ranges =
    (...columns) =>
    (n) =>
      Object.fromEntries(columns.map((column) => [column, `2001:db8:1::${n.toString(16)}`]));
  const block = (op, input) => books.staff.call(op, input);

  test.each([
    // The internal name is one of them.
    [
      '200 domains',
      199,
      'domains',
      named('name'),
      (n) => call(api.domains.create, { name: `a${n}.example.org`, www: false }),
    ],
    ['100 cronjobs', 100, 'cronjobs', undefined, () => call(api.cronjobs.create, CRONJOB)],
    [
      '100 variables',
      100,
      'site_variables',
      (n) => ({ name: `C${n}` }),
      (n) => call(api.variables.set, { name: `A${n}`, value: 'a' }),
    ],
    [
      '100 databases',
      100,
      'databases',
      (n) => ({ name: `c${n}`, db_name: `c${n}` }),
      (n) => call(api.databases.create, { name: `a${n}` }),
    ],
    [
      '100 users',
      100,
      'bolt_members',
      named('invited_email'),
      () => call(api.members.invite, { mail: address() }),
    ],
    [
      '1,000 IP blocks',
      1000,
      'site_ip_blocks',
      ranges('ip_range'),
      (n) => call(api.protections.blockIp, { ipAddress: `192.0.2.${n}` }),
    ],
    [
      '50 exempt paths',
      50,
      'exempt_paths',
      (n) => ({ path: `/c${n}` }),
      (n) => call(api.protections.exemptPath, { path: `/a${n}` }),
    ],
    [
      '500 such blocks',
      500,
      'edge_blocks',
      named('value', 'value_key'),
      (n) => block(api.blocks.blockAgent, { userAgent: `OddBot${n}` }),
    ],
    [
      '20,000 such blocks',
      20_000,
      'edge_blocks',
      ranges('value', 'value_key'),
      (n) => block(api.blocks.blockIp, { ipAddress: `192.0.2.${n}` }),
    ],
  ])('ends at %s', async (limit, room, table, change, add) => {
    await add(1);
    await copyNewest(table, room - 2, change);
    await add(2);
    await expect(add(3)).rejects.toThrow(limit);
    await db.deleteFrom('edge_blocks').execute();
  });

  test('of runs keeps the last 50 of a cronjob', async () => {
    const { id: cronjobId } = await call(api.cronjobs.create, CRONJOB);
    const { server_id } = await getSite(db, site.id);
    const at = timestamp(server.services);
    const run = {
      cronjobId,
      status: 'completed',
      exitCode: 0,
      reason: null,
      startedAt: at,
      endedAt: at,
    };
    for (let n = 1; n <= 51; n++)
      await recordRun(server.services, server_id, { ...run, key: randomUUID(), output: `${n}` });
    const kept = await db.selectFrom('cron_runs').select('output').orderBy('id').execute();
    expect([kept.length, kept[0].output]).toEqual([50, '2']);
  });

  test('of deployments keeps the last 100', async () => {
    await call(api.git.connect, { repodef: 'git@git.example.com:acme/site.git' });
    const first = await call(api.deployments.fromGit);
    await db.updateTable('deployments').set({ job_id: null }).execute();
    await copyNewest('deployments', 99);
    await call(api.deployments.fromGit);
    const { rows } = await call(api.deployments.list, { perPage: 200 });
    expect([rows.length, rows.at(-1).id]).toEqual([100, first.id + 1]);
  });

  test('of backups that are not nightly ends the oldest at the 31st', async () => {
    const { services } = server;
    const values = await recordFor(services, await getSite(db, site.id), 'manual', []);
    const ids = [];
    for (const kind of ['nightly', ...Array(31).fill('manual')])
      ids.push(await recordBackup(services, { ...values, kind, snapshot: 'a' }));
    const ended = db
      .selectFrom('backups')
      .select('id')
      .where('expires_at', '<=', timestamp(services));
    expect(await ended.execute()).toEqual([{ id: ids[1] }]);
  });

  test("of mail keeps the content of a site's last 100 MB", async () => {
    const isKept = async (mailId) => (await call(api.siteMail.show, { mailId })).isKept;
    const mailId = await handOver(server, site, { isHeld: true });
    const { size } = await newest('site_mails');
    await db
      .updateTable('site_mails')
      .set({ size: 1e8 - size })
      .where('id', '=', mailId)
      .execute();
    await handOver(server, site, { isHeld: true });
    expect(await isKept(mailId)).toBe(true);
    await handOver(server, site, { isHeld: true });
    expect(await isKept(mailId)).toBe(false);
  });

  test("of calls keeps the edge log's last 10,000", async () => {
    // Our own server stands in, and its refusal is logged like any answer.
    const cloudflare = { api: `${server.url}/v1`, zone: 'a', token: 'a' };
    const services = { ...server.services, settings: { cloudflare } };
    const ask = () => expect(callCloudflare(services, 'GET', 'a')).rejects.toThrow('Cloudflare');
    await ask();
    const { id } = await newest('edge_calls');
    await copyNewest('edge_calls', 9999);
    await ask();
    const kept = await db.selectFrom('edge_calls').select('id').orderBy('id').execute();
    expect([kept.length, kept[0].id]).toEqual([10_000, id + 1]);
  });

  test('of jobs lets 4 start on a server, and 2 in the background', async () => {
    await call(api.backups.create);
    const job = { ...(await newest('jobs')), id: undefined, locks: '[]', run_after: '2000' };
    const kinds = [...Array(5).fill('usual'), ...Array(3).fill('scan')];
    // Rolled back, so that the server's own worker never sees them.
    const trx = await db.startTransaction().execute();
    try {
      await trx.updateTable('jobs').set({ status: 'canceled' }).execute();
      const jobs = kinds.map((kind) => ({ ...job, kind, status: 'in_progress' }));
      const made = await trx.insertInto('jobs').values(jobs).returning('id').execute();
      const runnable = await runnableJobs({ ...server.services, db: trx }, [
        { kind: 'scan', background: true },
      ]);
      expect(made.map(({ id }) => Number(runnable.includes(id))).join('')).toBe('11110110');
    } finally {
      await trx.rollback().execute();
    }
  });
});
