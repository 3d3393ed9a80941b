import { afterEach, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { FIREWALL_LIMITS, INEXACT_PATH } from '../../src/core/rules/firewall.ts';
import { flaggedSince } from '../../src/server/firewall/counts.ts';
import { firewallModes } from '../../src/server/firewall/modes.ts';
import { forgetOldFlagged, recordFlagged } from '../../src/server/firewall/record.ts';
import { timestamp } from '../../src/server/services.ts';
import { getSite } from '../../src/server/sites/queries.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { storeFlagged } from '../support/firewall.ts';
import { createUser, unique } from '../support/people.ts';

const server = useApiServer();
afterEach(server.resetClock);

async function protectedSite() {
  const { client } = await createUser(server);
  const { site } = await createBolt({ client });
  const name = `${unique('bücher')}.example.com`;
  const added = await client.call(api.domains.create, { siteId: site.id, name, www: false });
  await client.call(api.security.checkout, { domainId: added.id, addons: ['firewall'] });
  const call = (op, input) => client.call(op, { siteId: site.id, domain: added.name, ...input });
  const store = (...more) => storeFlagged(server, site, added.name, ...more);
  return { site, name, added, call, store };
}

it('takes a domain as people type it or by its id, and only below its own site', async () => {
  const [{ name, added, call }, other] = [await protectedSite(), await protectedSite()];
  for (const domain of [` ${name.toUpperCase()}. `, `https://${name}/shop`, `${added.id}`])
    expect(await call(api.firewall.show, { domain })).toMatchObject({ id: added.id });
  for (const op of [api.firewall.show, api.firewall.reset, api.firewall.events])
    for (const domain of [other.name, `${other.added.id}`, 'no such name'])
      await expect(call(op, { domain })).rejects.toMatchObject({ status: 404 });
  await expect(call(api.firewall.show, { siteId: other.site.id })).rejects.toMatchObject({
    status: 404,
  });
});

it('blocks by default, is off without the add-on, and claims nothing of a server that is away', async () => {
  const { site, added, call } = await protectedSite();
  expect((await call(api.firewall.domains)).rows).toMatchObject([
    {
      id: added.id,
      firewallMode: 'block',
      firewallProblem: expect.stringContaining('cannot be asked'),
    },
    { hasFirewall: false, firewallMode: 'off', firewallProblem: null },
  ]);
  const [, internal] = await firewallModes(server.services.db, site.id);
  await expect(
    call(api.firewall.update, { domain: internal.domain, firewallMode: 'log' }),
  ).rejects.toThrow('Web firewall is off');
  await expect(call(api.firewall.update, { firewallMode: 'on' })).rejects.toMatchObject({
    status: 422,
  });
  expect((await call(api.firewall.update, { firewallMode: ' LOG' })).firewallMode).toBe('log');
  await call(api.security.cancel, { domainId: added.id, addon: 'firewall' });
  expect((await call(api.firewall.show)).firewallMode).toBe('off');
});

it("counts a batch once, ignores another machine's, and keeps events within their bounds", async () => {
  const { site, call, store } = await protectedSite();
  const { services } = server;
  const total = FIREWALL_LIMITS.eventsPerSite + 5;
  const batch = await store(Array.from({ length: total }, (_none, n) => ({ path: `/${n}` })));
  await recordFlagged(services, (await getSite(services.db, site.id)).server_id, batch);
  await store([{}], 999);

  const { rows, meta } = await call(api.firewall.events);
  expect([rows[0].path, meta.total]).toEqual([`/${total - 1}`, FIREWALL_LIMITS.eventsPerSite]);
  expect((await call(api.firewall.events, { q: `get /${total - 2}` })).rows).toHaveLength(1);
  expect((await call(api.firewall.history, { range: '7d' })).totals).toEqual({
    blocked: total,
    logged: 0,
  });
  const since = (offset) =>
    services.db
      .selectFrom('sites')
      .select(flaggedSince(timestamp(services, offset)).as('count'))
      .where('id', '=', site.id)
      .execute();
  expect([await since(-DAY), await since(DAY)]).toEqual([[{ count: total }], [{ count: 0 }]]);

  server.advanceClock((FIREWALL_LIMITS.countDays + 1) * DAY);
  await forgetOldFlagged(services);
  server.resetClock();
  expect([(await call(api.firewall.events)).rows, await since(-DAY)]).toEqual([[], [{ count: 0 }]]);
});

it('makes each exception once, for exact paths only and up to the limit', async () => {
  const { call, store } = await protectedSite();
  const rules = Array.from({ length: FIREWALL_LIMITS.exceptionsPerDomain }, (_none, n) => ({
    id: n + 1,
    message: 'A rule',
  }));
  await store([{ isExactPath: false }, { rules }, { path: '/a' }]);
  const [plain, many, odd] = (await call(api.firewall.events)).rows;
  const allow = ({ id }) => call(api.firewall.allow, { eventId: id });

  expect([(await allow(plain)).isAllowed, (await allow(plain)).isAllowed]).toEqual([true, true]);
  await expect(allow(odd)).rejects.toThrow(INEXACT_PATH);
  await expect(allow(many)).rejects.toThrow('at most 200 exceptions');
  const { rows } = await call(api.firewall.exceptions, { q: '932160' });
  expect(rows).toMatchObject([{ rule: 932160, path: '/a' }]);

  const other = await protectedSite();
  for (const [op, input] of [
    [api.firewall.allow, { eventId: plain.id }],
    [api.firewall.removeException, { exceptionId: rows[0].id }],
  ])
    await expect(other.call(op, input)).rejects.toMatchObject({ status: 404 });
  await call(api.firewall.reset);
  expect((await call(api.firewall.exceptions)).rows).toEqual([]);
});
