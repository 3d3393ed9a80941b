import { beforeAll, expect, test } from 'vitest';
import { inputFor } from '../../src/core/actions/form.ts';
import { allActions } from '../../src/core/actions/registry.ts';
import { pathParameters } from '../../src/core/api/operation.ts';
import { allOperations, api } from '../../src/core/api/registry.ts';
import { buildRequest } from '../../src/core/client/request.ts';
import {
  issueCredential,
  issueSignInLink,
  startSession,
} from '../../src/server/auth/credentials.ts';
import { recordBackup, recordFor } from '../../src/server/backups/take.ts';
import { getSite } from '../../src/server/sites/queries.ts';
import { applicant, PNG } from '../support/accounts.ts';
import { addMember, createBolt, useApiServer } from '../support/api-server.ts';
import { storeFlagged } from '../support/firewall.ts';
import { addFinding } from '../support/inventories.ts';
import { joinInput } from '../support/joining.ts';
import { recordMalware } from '../support/malware.ts';
import { ADMIN, createUser, unique } from '../support/people.ts';
import { recordForward } from '../support/forwards.ts';
import { handOver } from '../support/site-mail.ts';
import { takeSnapshot } from '../support/snapshots.ts';
import { randomPublicKey } from '../support/ssh.ts';
import { asAdmin } from '../support/staff.ts';
import { ALLOWED } from './access-matrix.ts';

const MEMBERS = {
  boltAdmin: 'admin',
  developer: 'developer',
  technical: 'technical',
  billing: 'billing',
};
const CRONJOB = { schedule: '0 0 1 1 *', command: 'true' };
const REPOSITORY = 'git@git.example.com:acme/site.git';
export const people = {};
export let server, world, restoreWorld;

/** One of each kind of record and caller, and an input for every operation. */
export function useWorld() {
  server = useApiServer();
  beforeAll(async () => {
    for (const name of ['owner', 'stranger', 'elsewhere', ...Object.keys(MEMBERS)])
      people[name] = await createUser(server);
    people.staff = people.plainStaff = people.acting = await createUser(server, 'staff');
    people.admin = server.admin;
    world = await newWorld();
    restoreWorld = await takeSnapshot(server);
  });
}

/** A Bolt with its members and tokens, restored after each call that may have changed it. */
async function newWorld() {
  const { owner } = people;
  await server.services.db.deleteFrom('rate_limits').execute();
  const { bolt, site, jobId } = await createBolt(owner, { wordpress: true });
  const sibling = await owner.client.call(api.sites.create, {
    boltId: bolt.id,
    title: 'A sibling',
  });
  for (const [name, role] of Object.entries(MEMBERS))
    await addMember(server, bolt, people[name], role);
  await addMember(server, bolt, people.elsewhere, 'developer', [sibling.id]);
  const other = await createBolt(owner, { site: false });
  const token = (limits) => owner.client.call(api.tokens.create, { name: 'test', ...limits });
  const readOnly = await token({ readOnly: true });
  const secrets = {
    readOnlyToken: readOnly.token,
    boltToken: (await token({ boltId: bolt.id })).token,
    otherBoltToken: (await token({ boltId: other.bolt.id })).token,
    siteToken: (await token({ siteId: site.id })).token,
    siteKey: site.apikey,
  };
  const { id: domainId, name: domain } = await owner.client.call(api.domains.create, {
    siteId: site.id,
    name: `${unique('name')}.example.com`,
  });
  const { id: certificateId } = await owner.client.call(api.certificates.order, {
    domainId,
    type: 'SELF_SIGNED',
  });
  const { id: cronjobId } = await owner.client.call(api.cronjobs.create, {
    siteId: site.id,
    ...CRONJOB,
  });
  const { id: variableId } = await owner.client.call(api.variables.set, {
    siteId: site.id,
    name: 'A',
    value: 'b',
  });
  const mailId = await handOver(server, site);
  const vulnerabilityId = await addFinding(server, site);
  const addKey = (siteId) =>
    owner.client.call(api.ssh.addKey, { sshkey: randomPublicKey(), siteId });
  const { id: keyId } = await addKey(site.id);
  const { id: grantId } = await owner.client.call(api.ssh.grant, {
    siteId: site.id,
    sshkey_id: (await addKey()).id,
  });
  const { id: databaseId } = await owner.client.call(api.databases.create, {
    boltId: bolt.id,
    name: 'db',
    siteId: site.id,
  });
  const { deploymentUrl } = await owner.client.call(api.git.connect, {
    siteId: site.id,
    repodef: REPOSITORY,
  });
  const { id: deploymentId } = await owner.client.call(api.deployments.fromGit, {
    siteId: site.id,
  });
  const { name } = await owner.client.call(api.domains.create, {
    siteId: site.id,
    name: `${unique('name')}.example.com`,
  });
  const firewallIds = await firewallRecords(site, name);
  const { id: orderId } = await owner.client.call(api.cdn.orderFor, { domain: name });
  const { stranger } = people;
  const customerId = owner.user.account_id;
  const terms = { boltId: bolt.id, price: 1000 };
  await asAdmin(server)(api.subscriptions.contract, terms);
  const [{ id: invoiceId }] = (await owner.client.call(api.invoices.list, {})).rows;
  await asAdmin(server)(api.subscriptions.contract, { ...terms, price: undefined });
  const [{ id: noteId }] = (await owner.client.call(api.invoices.listNotes, {})).rows;
  await asAdmin(server)(api.allocation.grant, { customerId, sites: 10, storage: 100 });
  await owner.client.call(api.members.invite, { boltId: bolt.id, mail: stranger.email });
  const { id: invitationId } = (
    await owner.client.call(api.members.list, { boltId: bolt.id })
  ).rows.at(-1);
  await owner.client.call(api.transfers.request, { boltId: bolt.id, email: stranger.email });
  const [transfer] = (await stranger.client.call(api.transfers.list, { perPage: 1 })).rows;
  const { id: sessionId } = await issueCredential(server.services, {
    kind: 'session',
    user_id: owner.user.user_id,
    expires_at: '9999',
  });
  return {
    secrets,
    domain,
    token: transfer.token,
    staffInputs: {
      ...(await staffInputs(site)),
      '^copies': await copyInputs(site, sibling),
      ...(await securityInputs(owner.client, site)),
    },
    ids: {
      backupId: await recordBackup(server.services, {
        ...(await recordFor(
          server.services,
          await getSite(server.services.db, site.id),
          'manual',
          [],
        )),
        snapshot: '0123abcd',
      }),
      ...(await recordMalware(server, owner, site)),
      invoiceId,
      noteId,
      customerId,
      key: 'pro',
      invitationId,
      sessionId,
      transferId: transfer.id,
      userId: invitationId,
      kind: 'sites',
      orderId,
      metric: 'ttfb',
      databaseId,
      deploymentId,
      hookToken: deploymentUrl.split('/').at(-1),
      boltId: bolt.id,
      siteId: site.id,
      jobId,
      tokenId: readOnly.id,
      domainId,
      certificateId,
      cronjobId,
      mailId,
      ...firewallIds,
      vulnerabilityId,
      variableId,
      keyId,
      grantId,
    },
  };
}

async function firewallRecords(site, domain) {
  const call = (op, input) => people.owner.client.call(op, { siteId: site.id, ...input });
  const { id: domainId } = await call(api.firewall.show, { domain });
  await call(api.security.checkout, { domainId, addons: ['firewall'] });
  await storeFlagged(server, site, domain);
  const [{ id: eventId }] = (await call(api.firewall.events)).rows;
  await call(api.firewall.allow, { eventId });
  return { eventId, exceptionId: (await call(api.firewall.exceptions)).rows[0].id };
}

async function securityInputs(client, { id: siteId }) {
  const idOf = async (op, input) => (await client.call(op, { siteId, ...input })).id;
  return {
    'protections.unblockIp': {
      blockId: await idOf(api.protections.blockIp, { ipAddress: '192.0.2.9' }),
    },
    'protections.deletePath': {
      exemptionId: await idOf(api.protections.exemptPath, { path: '/pay' }),
    },
    'protections.setModule': { module: 'xmlrpc', enabled: false },
    'security.cancel': { addon: 'firewall' },
  };
}

/** No copy can start without an agent, so this one is only recorded. */
async function copyInputs(source, target) {
  const { id: jobId } = await people.owner.client.call(api.backups.create, { siteId: target.id });
  const ends = {
    source_id: source.id,
    source_title: source.title,
    target_id: target.id,
    target_title: target.title,
  };
  const { db } = server.services;
  await db.updateTable('jobs').set({ input: '{"files":true}' }).where('id', '=', jobId).execute();
  await db
    .insertInto('site_copies')
    .values({ job_id: jobId, ...ends, started_by: 'owner', created_at: '2027' })
    .execute();
  return { jobId, targetId: target.id, files: true };
}

/** Makes what the staff operations work on, and gives their inputs by a pattern of their ids. */
async function staffInputs(site) {
  const call = asAdmin(server);
  const [locked, free, colleague] = [
    await createUser(server),
    await createUser(server),
    await createUser(server, 'staff'),
  ];
  await call(api.lockdowns.create, { customerId: locked.user.account_id });
  const idOf = async (op, input) => (await call(op, input)).id;
  return {
    'users.(show|verify|skip|send|reset|act)': { userId: free.user.user_id },
    'users.(setRole|deleteStaff)|ssh.addStaffKey': { userId: colleague.user.user_id },
    'lockdowns.create': { customerId: free.user.account_id },
    'lockdowns.(update|lift)': { customerId: locked.user.account_id },
    'blocks.unblockIp': { blockId: await idOf(api.blocks.blockIp, { ipAddress: '192.0.2.9' }) },
    'blocks.unblockAgent': { blockId: await idOf(api.blocks.blockAgent, { userAgent: 'OldBot' }) },
    'servers.(show|log|update|token|revoke|restart|recover|delete)': {
      serverId: await idOf(api.servers.create, { hostname: 'b.example.com' }),
    },
    'servers.join': joinInput(
      (await call(api.servers.create, { hostname: 'd.example.com' })).joinToken,
    ),
    'servers.update': { hostname: 'c.example.com' },
    'relocation.(move|endForward)': await recordForward(server, site),
    'addons.(update|remove)': {
      addonId: await idOf(api.addons.add, { siteId: site.id, addon: 'storage' }),
    },
    'alerts.acknowledge': { alertId: (await call(api.alerts.list)).rows[0].id },
  };
}

/** Those that ask for the password get a wrong one, and so change nothing. */
async function accountInputOf({ id }) {
  if (id === 'account.picture') {
    const { picture } = await people.admin.client.call(api.account.setPicture, {}, { body: [PNG] });
    return { pictureKey: picture.split('/').at(-1) };
  }
  const own = Object.entries(world.staffInputs).filter(([pattern]) => new RegExp(pattern).test(id));
  if (own.length > 0) return Object.assign({}, ...own.map(([, input]) => input));
  if (/^transfers/.test(id)) return { token: world.token, email: people.stranger.email };
  if (id === 'subscriptions.preview') return { plan: 'business' };
  if (id === 'invoices.updateAccount') return { currency: 'USD' };
  if (id === 'plans.create') return { key: unique('plan') };
  if (/^search/.test(id)) return { q: 'a' };
  if (!/^(signup|account|auth.giveCode)/.test(id)) return {};
  const codes = { token: 'spent', mfa_token: 'spent', otp: '123456', code: '123456' };
  return {
    ...applicant(),
    ...codes,
    password: 'not the password',
    password_confirmation: 'not the password',
    accountType: 'personal',
    currency: 'USD',
    companyID: 'c',
    redirect: 'https://example.com/',
  };
}

export async function inputOf(op, variant) {
  const action = allActions.find((candidate) => candidate.operation.id === op.id);
  const plain = {
    ...(action && inputFor(action, undefined, action.example)),
    ...(op.id === 'auth.login' && { username: ADMIN.email, password: ADMIN.password }),
    ...(op.id === 'auth.useLink' && { token: await issueSignInLink(server.services, 1) }),
    ...(op.danger !== 'read' || op.method === 'POST'
      ? { name: unique('name'), email: `${unique('new')}@example.com` }
      : {}),
    ...(op.id.startsWith('domains.') &&
      op.input.shape.www && { name: `${unique('name')}.example.com` }),
    ...{ recordName: 'example.com', recordType: 'A', recordValue: '192.0.2.1' },
    ...Object.fromEntries(pathParameters(op).map((name) => [name, world.ids[name]])),
    ...{ command: ['true'], flow: 'bolt', ...(op.id === 'drafts.save' && { state: {} }) },
    ...(op.id.startsWith('cronjobs.') && CRONJOB),
    sshkey: randomPublicKey(),
    ...{
      repodef: REPOSITORY,
      domain: world.domain,
      domainIds: [world.ids.domainId],
      databaseIds: [world.ids.databaseId],
      environmentIds: [world.ids.siteId],
    },
    ...(op.id.startsWith('databases.create') && { siteId: world.ids.siteId }),
    ...(op.id === 'variables.set' && { name: 'A' }),
    ...(await accountInputOf(op)),
  };
  const members = variant ? Object.fromEntries([variant.split('=')]) : plain;
  const key = op.id === 'tokens.revoke' ? 'tokenId' : `${op.access.for}Id`;
  return Object.fromEntries(
    Object.entries({ ...members, [key]: world.ids[key] }).filter(
      ([name]) => name in op.input.shape,
    ),
  );
}

export async function attempt(caller, op, input) {
  const person = people[caller];
  // Signing out must not end the session that the other rows use.
  const session =
    person &&
    (op.id === 'auth.logout'
      ? await startSession(server.services, person.user.user_id)
      : person.token);
  const { method, path, body } = buildRequest(
    op,
    input,
    ['staff', 'admin', 'acting'].includes(caller),
  );
  const headers = caller === 'acting' ? { 'x-acting-for': `${people.owner.user.account_id}` } : {};
  return server.request(method, path.slice('/v1/'.length), {
    token: session ?? world.secrets[caller],
    body,
    headers,
  });
}

test('the matrix has a row for every operation, and no other', () => {
  const rows = new Set(Object.keys(ALLOWED).map((row) => row.split(' ')[0]));
  expect([...rows].sort()).toEqual(allOperations.map((op) => op.id).sort());
});
