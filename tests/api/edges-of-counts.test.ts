// The counts of docs/limits.md that the server holds, each at its edge and just past it.
import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { recordBackup, recordFor } from '../../src/server/backups/take.ts';
import { callCloudflare } from '../../src/server/cdn/cloudflare-api.ts';
import { attendCertificates } from '../../src/server/certificates/renewal.ts';
import { recordRun } from '../../src/server/cronjobs/runs.ts';
import { inProcessDispatcher } from '../../src/server/jobs/dispatcher.ts';
import { JobRun } from '../../src/server/jobs/run.ts';
import { runnableJobs } from '../../src/server/jobs/runnable.ts';
import { JobWorker } from '../../src/server/jobs/worker.ts';
import { timestamp } from '../../src/server/services.ts';
import { collectSiteMail } from '../../src/server/site-mail/collect.ts';
import { getSite } from '../../src/server/sites/queries.ts';
import { answerAsAgent } from '../support/agent-answers.ts';
import { createBolt, whileHosting } from '../support/api-server.ts';
import { makeCertificate } from '../support/pem.ts';
import { handOver } from '../support/site-mail.ts';
import {
  address,
  books,
  call,
  CRONJOB,
  db,
  newest,
  owner,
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

const { signal } = new AbortController();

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

  test.each([
    ['5,000 mails', 4999, 1],
    ['100 MB', 1, 1e8 - 1],
  ])("of a site's waiting mail leaves more on its machine at %s", async (_at, count, size) => {
    const mailId = await handOver(server, site, { isHeld: true });
    const waiting = (size) => () => ({
      ...{ size, mail_key: randomUUID() },
      ...{ status: 'pending', send_after: '9999' },
    });
    const pullMail = vi.fn(() => ({ mails: [] }));
    answerAsAgent({ pullMail });
    const leftAfter = async (...more) => {
      await copyNewest('site_mails', ...more);
      await whileHosting(server, (services) => collectSiteMail(services, signal));
      return pullMail.mock.lastCall[0].except;
    };
    expect([await leftAfter(count, waiting(size)), await leftAfter(1, waiting(1))]).toEqual([
      [],
      [site.id],
    ]);
    await db.deleteFrom('site_mails').where('id', '>', mailId).execute();
  });

  test("of unsent mail lists a site's last 1,000", async () => {
    const first = await handOver(server, site, { isHeld: true });
    await copyNewest('site_mails', 999, () => ({ mail_key: randomUUID() }));
    await handOver(server, site, { isHeld: true });
    const listed = db.selectFrom('site_mails').select('id').where('site_id', '=', site.id);
    const kept = await listed.orderBy('id').execute();
    expect([kept.length, kept[0].id]).toEqual([1000, first + 1]);
  });

  test('of renewals lets 2 be under way, and the third follow', async () => {
    const ids = [];
    for (const name of ['a', 'b', 'c'].map((first) => `${first}.renewed.example.org`)) {
      const { id: domainId } = await call(api.domains.create, { name, www: false });
      const pem = makeCertificate(server.folder, { names: [name] });
      ids.push((await call(api.certificates.import, { domainId, ...pem })).id);
    }
    await whileHosting(server, async (services) => {
      const due = { type: 'SELF_SIGNED', auto_renew: 1, due_at: '2000' };
      await services.db.updateTable('certificates').set(due).where('id', 'in', ids).execute();
      const started = async () => {
        await attendCertificates(services, signal);
        const jobs = services.db.selectFrom('jobs').select('id').where('site_id', '=', site.id);
        return jobs.execute();
      };
      const [first] = await started();
      expect(await started()).toHaveLength(2);
      await services.db
        .updateTable('jobs')
        .set({ status: 'completed' })
        .where('id', '=', first.id)
        .execute();
      await services.db
        .updateTable('certificates')
        .set({ due_at: null })
        .where('id', '=', ids[0])
        .execute();
      expect(await started()).toHaveLength(3);
    });
  });

  test('of jobs lets 64 run in one replica, and the next when one ends', async () => {
    const servers = [];
    await call(api.backups.create);
    const job = { ...(await newest('jobs')), id: undefined, locks: '[]', run_after: '2000' };
    const machine = { ...(await newest('servers')), id: undefined };
    const ends = [];
    const spy = vi.spyOn(JobRun.prototype, 'run');
    spy.mockImplementation(() => new Promise((resolve) => ends.push(resolve)));
    onTestFinished(() => spy.mockRestore());

    await whileHosting(server, async (services) => {
      const insert = (table, rows) => services.db.insertInto(table).values(rows).returning('id');
      await services.db.updateTable('jobs').set({ status: 'canceled' }).execute();
      for (let n = 0; n < 65; n++) servers.push({ ...machine, hostname: `web${n}.example.com` });
      const jobs = (await insert('servers', servers).execute()).map(({ id }) => ({
        ...job,
        server_id: id,
        status: 'in_progress',
      }));
      const [first] = await insert('jobs', jobs).execute();
      const dispatcher = inProcessDispatcher(services);
      const offers = vi.spyOn(dispatcher, 'offer');
      const worker = new JobWorker(services, dispatcher);
      // Rounds come one at a time, so a later one's offer shows that an earlier one is through.
      const startedByNow = async () => {
        const wanted = offers.mock.calls.length + 3;
        const rounds = () => (worker.nudge(), offers.mock.calls.length);
        await expect.poll(rounds, { interval: 5 }).toBeGreaterThanOrEqual(wanted);
        return ends.length;
      };
      try {
        expect(await startedByNow()).toBe(64);
        const done = services.db.updateTable('jobs').set({ status: 'completed' });
        await done.where('id', '=', first.id).execute();
        ends[0]();
        await expect.poll(startedByNow).toBe(65);
      } finally {
        // A round that is in hand may still start some.
        spy.mockResolvedValue();
        const stopped = worker.stop();
        for (const end of ends) end();
        await stopped;
      }
    });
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

test("a copy needs as much free disk on the target's server as its files take", async () => {
  const { site: target } = await createBolt(owner);
  const agent = answerAsAgent({ applySite: () => ({}) });
  const problemsWith = async (freeBytes) => {
    agent.inspectSite = () => ({ wordpress: null, fileBytes: 4096, freeBytes });
    return (await call(api.copies.validate, { targetId: target.id, files: true })).problems;
  };
  expect(await problemsWith(4096)).toEqual([]);
  expect(await problemsWith(4095)).toMatchObject([
    { message: expect.stringContaining('lacks disk space') },
  ]);
});
