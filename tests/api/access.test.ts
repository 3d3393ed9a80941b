import { expect, inject, onTestFinished, test } from 'vitest';
import { allOperations, api } from '../../src/core/api/registry.ts';
import { buildRequest } from '../../src/core/client/request.ts';
import { ALLOWED, CALLERS, LISTED, OUTSIDERS, SEES_KEY } from './access-matrix.ts';

import { attempt, inputOf, people, restoreWorld, server, useWorld, world } from './access-world.ts';

useWorld();

/** What these change leaves every other row's answer as it was, so the world need not be restored. */
const HARMLESS =
  /^(cache\.|php\.|databases\.(create|update)|git\.(update|generateKey)|deployments\.|cronjobs\.(create|update)|variables\.set|ssh\.resetPassword|sites\.update (php|separate|cacheMode|timeZone|forceHTTPS|sshAccess))/;
const REFUSED = [401, 403, 404];

/** The rules are the same on PostgreSQL. There, one caller of each kind shows that the queries run. */
function callersFor(row) {
  const [allowed, others] = [true, false].map((kind) =>
    CALLERS.filter((caller) => ALLOWED[row].includes(caller) === kind),
  );
  const few = [others.at(-1), allowed[0], allowed.at(-1)].filter(Boolean);
  return inject('postgresUrl') ? [...new Set(few)] : [...others, ...allowed];
}

test.each(Object.keys(ALLOWED))('%s', async (row) => {
  const [id, variant] = row.split(' ');
  const op = allOperations.find((candidate) => candidate.id === id);
  const mayChange =
    op.danger !== 'read' &&
    !HARMLESS.test(row) &&
    ('needs' in op.access ||
      op.danger === 'destroy' ||
      /^(cdn|malware|members|transfers|lockdowns|blocks|servers|allocation)\.|disconnect/.test(id));
  let isChanged = false;
  await server.services.db.deleteFrom('rate_limits').execute();
  const ask = async (caller) => {
    const answer = await attempt(caller, op, await inputOf(op, variant));
    if (!isChanged || ![...REFUSED, 422].includes(answer.status)) return answer;
    // A refusal counts only in a world that no earlier caller has changed.
    await restoreWorld();
    isChanged = false;
    return ask(caller);
  };
  onTestFinished(async () => void (isChanged && (await restoreWorld())));

  for (const caller of callersFor(row)) {
    const { status, text } = await ask(caller);
    // 409 and 503 come from the handler: the job has not failed, or there is no agent.
    const refusedInput =
      /validateDns|relocation.move|certificates.import|ssh.grant|invoices.(refund|credit)|^account\./.test(
        id,
      )
        ? [422]
        : [];
    const expected = ALLOWED[row].includes(caller)
      ? [200, 201, 202, 204, 409, 503, ...refusedInput]
      : REFUSED;
    expect(expected, `${caller}: ${text}`).toContain(status);
    expect(status === 401, caller).toBe(caller === 'anonymous' && op.access.for !== 'anyone');
    if ('needs' in op.access && OUTSIDERS.includes(caller)) expect(status, caller).toBe(404);
    isChanged ||= mayChange && status < 300;
  }
});

test.each([
  ['bolts.list', 'boltId'],
  ['sites.list', 'siteId'],
  ['domains.list', 'domainId'],
  ['certificates.list', 'certificateId'],
  ['cronjobs.list', 'cronjobId'],
  ['databases.list', 'databaseId'],
  ['backups.list', 'backupId'],
  ['standings.list', 'siteId'],
  ['malware.sites', 'siteId'],
  ['malware.list', 'detectionId'],
  ['malware.cleanups', 'cleanupId'],
  ['cdn.list', 'orderId'],
  ['jobs.list', 'jobId'],
])('%s holds only what the caller could open', async (id, key) => {
  const op = allOperations.find((candidate) => candidate.id === id);
  const sees = [];
  for (const caller of ALLOWED[id]) {
    const { body } = await attempt(
      caller,
      op,
      op.input.shape.sort
        ? { sort: 'date', direction: 'desc' }
        : id === 'jobs.list'
          ? {}
          : { siteId: world.ids.siteId },
    );
    if (body.data.some((row) => row.id === world.ids[key])) sees.push(caller);
  }
  expect(sees.sort()).toEqual([...LISTED[id]].sort());
});

test.each(['bpk_', 'bph_', 'bps_'])(
  'the secret %s leaves in no answer to a caller who may not run code',
  async (prefix) => {
    const { boltId, siteId } = world.ids;
    const reads = [
      [api.git.show, { siteId }],
      [api.sites.show, { siteId }],
      [api.sites.listInBolt, { boltId }],
      [api.bolts.show, { boltId }],
    ];
    const told = new Set();
    for (const caller of CALLERS) {
      for (const [op, input] of reads) {
        // `elsewhere` is rightly given the key of its own site.
        const { text } = await attempt(caller, op, input);
        if (text.includes(prefix === 'bpk_' ? world.secrets.siteKey : prefix)) told.add(caller);
      }
    }
    expect([...told].sort()).toEqual([...SEES_KEY].sort());
  },
);

test('no customer gets through any admin/ twin', async () => {
  for (const op of allOperations.filter(({ access }) => access.for !== 'anyone')) {
    const { method, path, body } = buildRequest(op, await inputOf(op), true);
    const { status } = await server.request(method, path.slice('/v1/'.length), {
      token: people.owner.token,
      body,
    });
    expect(status, op.id).toBe(403);
  }
});

test('a member who is limited to one site sees no other inside the Bolt', async () => {
  const bolt = await people.elsewhere.client.call(api.bolts.show, { boltId: world.ids.boltId });
  expect(bolt.environments.map((site) => site.title)).toEqual(['A sibling']);
});
