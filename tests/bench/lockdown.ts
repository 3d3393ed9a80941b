import assert from 'node:assert/strict';
import { api } from '../../src/core/api/registry.ts';
import { waitUntil } from '../../src/system/waiting.ts';
import { createUser, unique } from '../support/people.ts';
import { makeKey, sshClient } from '../support/ssh.ts';
import { visit } from '../support/visit.ts';
import { median, result, timeOf } from './timing.ts';

const ROUNDS = 5;
const SITES = 10;
const TARGET = 2000;

/** A customer's sites, each with its PHP running. The last is a WordPress that is cached whole. */
async function customerWithSites(platform, key) {
  const person = await createUser(platform);
  const { client } = platform.admin;
  const { boltId, ...first } = await platform.createSite({
    customerId: person.user.account_id,
    plan: 'pro',
  });
  const sites = [first];
  while (sites.length < SITES - 1)
    sites.push(await client.call(api.sites.create, { boltId, title: unique('site') }));
  for (const site of sites) await platform.writeFile(site, 'index.php', '<?php echo 1;');
  const site = await platform.createSite({ person, wordpress: true });
  await client.call(api.ssh.addKey, { siteId: site.id, sshkey: key.publicKey });
  await client.call(api.sites.update, { siteId: site.id, cacheMode: 'all' });
  return { customerId: person.user.account_id, site, sites: [...sites, site] };
}

async function round({ client }, { customerId, site, sites }, key) {
  for (const { internalUrl } of sites) assert.equal((await visit(internalUrl)).status, 200);
  assert.equal((await visit(site.internalUrl)).cache, 'HIT');
  const session = sshClient(site, key).begin('ssh', 'echo in; cat');
  assert(await waitUntil(() => session.output.stdout === 'in\n', 10_000), session.output.stderr);
  const isSuspended = async () => (await visit(site.internalUrl)).status === 503;
  const times = await Promise.all([
    timeOf(async () => assert(await waitUntil(isSuspended, 30_000))),
    timeOf(() => session.done),
    timeOf(() => client.call(api.lockdowns.create, { customerId, lockType: 'hard' })),
  ]);
  await client.call(api.lockdowns.lift, { customerId });
  return times;
}

export async function hardLockdown(platform) {
  platform.env.PANEL_URL = platform.url;
  platform.env.PANEL_TOKEN = platform.admin.token;
  const key = makeKey(platform.folder);
  const customer = await customerWithSites(platform, key);
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await round(platform.admin, customer, key));
  return ['the suspended page', 'the end of an SSH session', 'the answer'].map((name, at) =>
    result(`a hard lockdown, to ${name}`, median(rounds.map((times) => times[at])), TARGET),
  );
}
