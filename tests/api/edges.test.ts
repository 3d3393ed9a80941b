// The rates, sizes and times of docs/limits.md that the server holds, each just past its edge.
import { randomUUID } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY, HOUR, MINUTE } from '../../src/core/rules/dates.ts';
import { backupJob } from '../../src/server/backups/backup-job.ts';
import { importJob } from '../../src/server/databases/jobs.ts';
import { tryLease } from '../../src/server/db/leases.ts';
import { deployJob } from '../../src/server/deployments/job.ts';
import { findJob } from '../../src/server/jobs/queries.ts';
import { JobRun } from '../../src/server/jobs/run.ts';
import { scanJob } from '../../src/server/malware/scan-job.ts';
import { importSiteJob } from '../../src/server/moving/import-job.ts';
import { copyJob, restoreJob } from '../../src/server/overwrite/jobs.ts';
import { moveJob } from '../../src/server/relocation/move-job.ts';
import { keepHouse } from '../../src/server/housekeeping.ts';
import { timestamp } from '../../src/server/services.ts';
import { getSite } from '../../src/server/sites/queries.ts';
import { recordFigures } from '../../src/server/statistics/record.ts';
import { lastToken } from '../support/accounts.ts';
import { storeFlagged } from '../support/firewall.ts';
import { addFinding } from '../support/inventories.ts';
import { joinInput } from '../support/joining.ts';
import { recordMalware } from '../support/malware.ts';
import { createUser, PASSWORD, unique } from '../support/people.ts';
import { expectRateLimit } from '../support/rate-limits.ts';
import { handOver } from '../support/site-mail.ts';
import {
  address,
  call,
  db,
  guest,
  newest,
  own,
  owner,
  server,
  site,
  useEdgeScene,
} from './edge-scene.ts';

useEdgeScene();

describe('a rate', () => {
  const order = async (name = `${unique('a')}.example.org`) => {
    // An order that is still open would be given again, and not counted.
    await db.deleteFrom('certificates').where('domain', '=', name).execute();
    await db.deleteFrom('domains').where('name', '=', name).execute();
    const { id } = await call(api.domains.create, { name, www: false });
    return call(api.certificates.order, { domainId: id, type: 'LETS_ENCRYPT', challenge: 'http' });
  };

  test.each([
    [
      'sign-in from',
      100,
      15 * MINUTE,
      () => guest(api.auth.login, { username: address(), password: 'a' }),
    ],
    ['join', 20, 15 * MINUTE, () => guest(api.servers.join, joinInput('bpj_0'))],
    ['password of user', 10, 15 * MINUTE, () => own(api.account.startMfa, { password: 'wrong' })],
    ['mails asked from', 50, HOUR, () => guest(api.signup.requestReset, { email: address() })],
    [
      'address mails',
      5,
      HOUR,
      () => own(api.account.changeEmail, { email: 'a@example.com', password: PASSWORD }),
    ],
    [
      'reset mails',
      5,
      HOUR,
      () => guest(api.signup.requestReset, { email: 'forgetful@example.com' }),
    ],
    ['orders for', 5, HOUR, () => order('again.example.org')],
    ['invitations', 100, DAY, () => call(api.members.invite, { mail: address() })],
    ['checkouts', 30, HOUR, () => own(api.subscriptions.checkout, { name: 'Paid', plan: 'pro' })],
    ['transfers', 30, HOUR, () => call(api.transfers.request, { email: address() })],
    ['orders of customer', 50, 3 * HOUR, order],
  ])('"%s" ends at %i', (name, allowed, window, attempt) =>
    expectRateLimit(server, { name, allowed, window }, attempt),
  );
});

describe('a size', () => {
  const send = (method, path, body, { token } = owner) =>
    server.request(method, path, { token, body });
  const refusal = ({ status, body }) => [status, body.message];

  test('of a body ends at 1 MB', async () => {
    const body = (bytes) => '{"state": {}}'.padEnd(bytes);
    expect((await send('PUT', 'drafts/bolt', body(2 ** 20))).status).toBe(204);
    expect(refusal(await send('PUT', 'drafts/bolt', body(2 ** 20 + 1)))).toEqual([
      413,
      expect.stringContaining('1 MB'),
    ]);
  });

  test("of a body's nesting ends at 100 levels", async () => {
    const body = (levels) => `${'{"state":'.repeat(levels)}1${'}'.repeat(levels)}`;
    expect((await send('PUT', 'drafts/bolt', body(100))).status).toBe(204);
    expect(refusal(await send('PUT', 'drafts/bolt', body(101)))).toEqual([
      400,
      expect.stringContaining('100 levels'),
    ]);
  });

  test('of a draft ends at 64 kB, in any script', async () => {
    const save = (a) => own(api.drafts.save, { flow: 'bolt', state: { a } });
    const most = 'é'.repeat((2 ** 16 - '{"a":""}'.length) / 2);
    await save(most);
    await expect(save(`${most}a`)).rejects.toThrow('64 kB');
  });

  test('of a picture ends at 2 MB', async () => {
    const person = await createUser(server);
    const picture = (bytes) => send('POST', 'user-profile/picture', 'GIF89a'.padEnd(bytes), person);
    expect((await picture(2 ** 21)).status).toBe(200);
    expect(refusal(await picture(2 ** 21 + 1))).toEqual([413, expect.stringContaining('2 MB')]);
  });

  test("of a webhook's payload ends at 25 MB", async () => {
    const { deploymentUrl } = await call(api.git.connect, {
      repodef: 'git@git.example.com:a/b.git',
    });
    const push = (bytes) => send('POST', deploymentUrl.split('/v1/')[1], ' '.repeat(bytes));
    expect((await push(25 * 2 ** 20)).status).toBeLessThan(300);
    expect(refusal(await push(25 * 2 ** 20 + 1))).toEqual([413, expect.stringContaining('25 MB')]);
  });
});

describe('a time', () => {
  test('of an API token ends after 90 days by default', async () => {
    const { token } = await own(api.tokens.create, { name: unique('token') });
    const statusAfter = async (time) => {
      server.advanceClock(time);
      return (await server.request('GET', 'bolts', { token })).status;
    };
    expect([await statusAfter(90 * DAY - MINUTE), await statusAfter(MINUTE)]).toEqual([200, 401]);
  });

  test("of an address's link ends after 24 hours", async () => {
    const email = address();
    await own(api.account.changeEmail, { email, password: PASSWORD });
    const token = await lastToken(server, email);
    server.advanceClock(DAY);
    await expect(guest(api.signup.verifyEmail, { token })).rejects.toThrow('has expired');
  });

  test.each([
    [30, deployJob],
    [2 * 60, scanJob],
    [6 * 60, importJob],
    [6 * 60, importSiteJob],
    [12 * 60, backupJob],
    [12 * 60, restoreJob],
    [12 * 60, copyJob],
    [24 * 60, moveJob],
  ])('of a job ends after %i minutes, case %#', async (minutes, { timeout }) => {
    const { id } = await call(api.backups.create);
    const lease = await tryLease(server.services, [`job ${id}`]);
    const step = { label: 'Waiting', run: ({ signal }) => timeOut() ?? signal.throwIfAborted() };
    const run = new JobRun(
      server.services,
      { timeout, steps: [step] },
      await findJob(db, id),
      lease,
    );
    const timers = vi.spyOn(globalThis, 'setTimeout');
    const ended = run.run();
    const [[timeOut, delay]] = timers.mock.calls;
    timers.mockRestore();
    await ended.finally(() => lease.release());
    expect([delay, await findJob(db, id)]).toMatchObject([
      minutes * MINUTE,
      { status: 'failed', error: `The job took longer than ${minutes} minutes.` },
    ]);
  });

  /** Makes a record, and dates its column to now. */
  const dated = (table, column, make, more) => async () => {
    await make();
    const { id } = await newest(table);
    const values = { [column]: timestamp(server.services), ...more };
    await db.updateTable(table).set(values).where('id', '=', id).execute();
    return db.selectFrom(table).selectAll().where('id', '=', id);
  };
  const flag = () => storeFlagged(server, site, site.hostname);
  const hourly = (table, make, span) => async () => {
    await make();
    const rows = db.selectFrom(table).selectAll().where('site_id', '=', site.id);
    return span ? rows.where('span', '=', span) : rows;
  };
  const count = async () =>
    recordFigures(server.services, (await getSite(db, site.id)).server_id, {
      ...{ key: randomUUID(), cdnBytes: {}, files: {}, databases: {} },
      counts: { [`${site.id} ${timestamp(server.services).slice(0, 13)}`]: { requests: 1 } },
    });
  const alert = () => {
    const values = {
      kind: 'job',
      subject_id: 1,
      text: '',
      text_key: '',
      path: '',
      post_attempts: 0,
    };
    return db
      .insertInto('alerts')
      .values({ ...values, created_at: '2000', resolved_at: '9999' })
      .execute();
  };

  test.each([
    [
      'an ended job',
      90,
      dated('jobs', 'finished_at', () => call(api.backups.create), { status: 'canceled' }),
    ],
    [
      'a mail',
      90,
      dated('mails', 'created_at', () => call(api.members.invite, { mail: address() })),
    ],
    ['a resolved alert', 90, dated('alerts', 'resolved_at', alert)],
    [
      'an ended detection',
      90,
      dated('malware_detections', 'updated_at', () => recordMalware(server, owner, site), {
        status: 'deleted',
      }),
    ],
    ["a site's mail", 30, dated('site_mails', 'created_at', () => handOver(server, site))],
    ['a firewall event', 30, dated('firewall_events', 'created_at', flag)],
    [
      'a resolved vulnerability',
      365,
      dated('site_vulnerabilities', 'resolved_at', () => addFinding(server, site)),
    ],
    ["the firewall's count", 31, hourly('firewall_counts', flag)],
    ["an hour's figures", 2, hourly('site_figures', count, 'hour')],
    ["a day's figures", 400, hourly('site_figures', count, 'day')],
  ])('of keeping %s ends after %i days', async (_name, days, make) => {
    // Just after midnight, since figures are kept from the start of their hour or day.
    server.advanceClock(DAY - (Date.now() % DAY) + MINUTE);
    const rows = await make();
    const leftAfter = async (time) => {
      const clock = { ...server.services.clock, now: () => server.services.clock.now() + time };
      await keepHouse({ ...server.services, clock });
      return (await rows.execute()).length;
    };
    expect([await leftAfter(days * DAY - HOUR), await leftAfter(days * DAY + MINUTE)]).toEqual([
      1, 0,
    ]);
  });
});
