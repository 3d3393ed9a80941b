import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { firewallApi } from '../../src/core/api/firewall.ts';
import { recordFlagged } from '../../src/server/firewall/record.ts';
import { getSite } from '../../src/server/sites/queries.ts';

/** The Core Rule Set's own test strings, which do nothing, with a rule that each one meets. */
export const TEST_STRINGS = [
  ['exec=/bin/bash', 932160],
  [`q=${encodeURIComponent('<script>alert(1)</script>')}`, 941100],
  [`id=${encodeURIComponent("1' OR '1'='1")}`, 942100],
  ['file=../../etc/passwd', 930100],
];

export const [[TEST_STRING]] = TEST_STRINGS;

/** Waits for the newest event on this path. */
export async function eventAt({ client }, site, path) {
  const find = async () =>
    (await client.call(firewallApi.events, { siteId: site.id, q: path })).rows.find(
      (event) => event.path === path,
    );
  await expect.poll(find, { timeout: 30_000 }).toBeDefined();
  return find();
}

/** Stores requests as if the site's machine had flagged them. Gives the batch. */
export async function storeFlagged(
  { services },
  site,
  domain,
  requests = [{}],
  serverId = undefined,
) {
  const at = new Date(services.clock.now()).toISOString();
  const usual = {
    ...{ siteId: site.id, domain, at, blocked: true, address: '192.0.2.1', count: 1 },
    ...{ method: 'GET', path: '/', isExactPath: true, rules: [{ id: 932160, message: 'Shell' }] },
  };
  const batch = {
    kind: 'firewall',
    key: randomUUID(),
    counts: {
      [`${site.id} ${domain} ${at.slice(0, 13)}`]: { blocked: requests.length, logged: 0 },
    },
    requests: { [site.id]: requests.map((request) => ({ ...usual, ...request })) },
  };
  await recordFlagged(services, serverId ?? (await getSite(services.db, site.id)).server_id, batch);
  return batch;
}
