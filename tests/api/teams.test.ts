import { afterEach, describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY, HOUR } from '../../src/core/rules/dates.ts';
import { withCalledBolt } from '../../src/server/bolts/archive.ts';
import { getBolt } from '../../src/server/bolts/queries.ts';
import { mailAlert } from '../../src/server/mail/outbox.ts';
import { joinBolt, lastToken, mailsTo } from '../support/accounts.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { makeCertificate } from '../support/pem.ts';
import { createUser } from '../support/people.ts';
import { randomPublicKey } from '../support/ssh.ts';

const server = useApiServer({ PANEL_FREE_BOLTS: '2' });
const repodef = 'git@git.example.com:acme/site.git';
afterEach(() => server.resetClock());

async function owned(input) {
  const owner = await createUser(server);
  const { bolt, site, jobId } = await createBolt(owner, input);
  const as =
    ({ client }) =>
    (op, more) =>
      client.call(op, { boltId: bolt.id, ...more });
  return { owner, bolt, site, jobId, as, call: as(owner) };
}
const sees = ({ client }, { id }) =>
  client.call(api.sites.show, { siteId: id }).then(
    () => true,
    () => false,
  );

describe('a Bolt user', () => {
  test('has access only once the invitation is accepted, which it can be for a week', async () => {
    const [{ site, call }, person, stranger] = [
      await owned(),
      await createUser(server),
      await createUser(server),
    ];
    await call(api.members.invite, { mail: person.email.toUpperCase() });
    const [{ id }] = (await call(api.members.list)).rows;
    const accept = ({ client }) => client.call(api.members.accept, { invitationId: id });
    await expect(accept(stranger)).rejects.toMatchObject({ status: 404 });
    server.advanceClock(7 * DAY);
    await expect(accept(person)).rejects.toMatchObject({ status: 404 });
    expect([await sees(person, site), (await call(api.members.list)).rows]).toMatchObject([
      false,
      [{ pending: true, expired: true }],
    ]);
    await call(api.members.reinvite, { userId: id });
    await accept(person);
    expect(await sees(person, site)).toBe(true);
    await expect(call(api.members.invite, { mail: person.email })).rejects.toThrow(
      'has access to this Bolt already',
    );
  });

  test('grants no more than they hold, and may leave', async () => {
    const { owner, bolt, site, as, call } = await owned();
    const sibling = await call(api.sites.create, { title: 'A sibling' });
    const limited = await joinBolt(server, owner, bolt.id, { role: 'admin', sites: 'a SIBLING' });
    expect([await sees(limited, site), await sees(limited, sibling)]).toEqual([false, true]);
    const userId = limited.member.id;
    await expect(as(limited)(api.members.update, { userId, sites: [] })).rejects.toMatchObject({
      status: 403,
    });
    await expect(call(api.members.update, { userId, role: 'owner' })).rejects.toMatchObject({
      status: 422,
    });
    await expect(
      call(api.members.update, { userId, sites: [(await owned()).site.id] }),
    ).rejects.toThrow('This Bolt has no site');
    await as(limited)(api.members.remove, { userId });
    expect(await sees(limited, sibling)).toBe(false);
  });

  test('is not told the names of the sites that are closed to them', async () => {
    const { owner, bolt, site, as, call } = await owned();
    const sibling = await call(api.sites.create, { title: 'A sibling' });
    await call(api.members.invite, { mail: 'other@example.com', sites: [sibling.id] });
    const limited = await joinBolt(server, owner, bolt.id, { sites: [site.id] });
    expect((await as(limited)(api.members.list)).rows.map(({ sites }) => sites[0].title)).toEqual([
      `Site ${sibling.id}`,
      site.title,
    ]);
  });

  test('who is removed can no longer deploy by URL, and the owner is told', async () => {
    const { owner, bolt, site, call } = await owned();
    const { deploymentUrl } = await owner.client.call(api.git.connect, {
      siteId: site.id,
      repodef,
    });
    await call(api.members.remove, { userId: (await joinBolt(server, owner, bolt.id)).member.id });
    expect((await server.request('POST', deploymentUrl.split('/v1/')[1])).status).toBe(404);
    expect((await mailsTo(server, owner.email))[0].subject).toContain('new deployment URL');
  });

  test("who is a technical contact gets the site's alerts", async () => {
    const { owner, bolt, site } = await owned();
    const people = [
      owner,
      await joinBolt(server, owner, bolt.id, { role: 'technical' }),
      await joinBolt(server, owner, bolt.id),
    ];
    await mailAlert(
      server.services,
      { customer_id: bolt.customerId, bolt_id: bolt.id, site_id: site.id },
      { subject: 'Alert', paragraphs: [] },
    );
    const told = await Promise.all(
      people.map(async ({ email }) => (await mailsTo(server, email))[0].subject === 'Alert'),
    );
    expect(told).toEqual([true, true, false]);
  });
});

describe('a transfer', () => {
  async function offered(input) {
    const [scene, recipient] = [await owned(input), await createUser(server)];
    const { id: transferId } = await scene.call(api.transfers.request, { email: recipient.email });
    const token = await lastToken(server, recipient.email);
    return {
      ...scene,
      recipient,
      transferId,
      answer: (op, person = recipient) => scene.as(person)(op, { token }),
    };
  }

  test("is refused with the spec's messages, and while another is pending", async () => {
    const { owner, call } = await owned();
    await expect(call(api.transfers.request, { email: 'nobody@example.com' })).rejects.toThrow(
      'The email address is not known by Bolt Panel. Please enter the email address of a Bolt Panel user.',
    );
    await expect(call(api.transfers.request, { email: owner.email })).rejects.toThrow(
      'You must enter a different email address than your own to transfer to.',
    );
    await expect(
      (await offered()).call(api.transfers.request, { email: owner.email }),
    ).rejects.toThrow('is pending');
  });

  test.each([
    ['declined', ({ answer }) => answer(api.transfers.decline)],
    ['cancelled', ({ call, transferId }) => call(api.transfers.cancel, { transferId })],
    ['expired', () => server.advanceClock(24 * HOUR)],
  ])('that is %s leaves the Bolt where it was, and can be asked for again', async (status, end) => {
    const scene = await offered();
    await end(scene);
    await expect(scene.answer(api.transfers.accept)).rejects.toThrow(status);
    expect([
      (await scene.call(api.transfers.status)).status,
      await sees(scene.recipient, scene.site),
    ]).toEqual([status, false]);
    await scene.call(api.transfers.request, { email: scene.recipient.email });
  });

  test('accepted twice at once is one transfer, which ends the access of the old owner and users', async () => {
    const { owner, bolt, site, recipient, answer } = await offered();
    const colleague = await joinBolt(server, owner, bolt.id);
    await expect(answer(api.transfers.accept, colleague)).rejects.toThrow('for another user');
    const outcomes = await Promise.allSettled([
      answer(api.transfers.accept),
      answer(api.transfers.accept),
    ]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect(
      (await mailsTo(server, owner.email)).filter(({ subject }) => subject.includes('accepted')),
    ).toHaveLength(1);
    expect(
      await Promise.all([owner, colleague, recipient].map((person) => sees(person, site))),
    ).toEqual([false, false, true]);
    expect(
      (await server.request('GET', `environments/${site.id}`, { token: site.apikey })).status,
    ).toBe(401);
  });

  test('takes along its part of a CDN order, and its own copy of a shared certificate', async () => {
    const { owner, site, recipient, answer } = await offered();
    const staying = (await createBolt(owner)).site;
    const [stays, moves] = await Promise.all(
      [staying, site].map(({ id }) =>
        owner.client.call(api.domains.create, { siteId: id, name: `s${id}.shared.com` }),
      ),
    );
    const { certificate, privateKey } = makeCertificate(server.folder, { names: ['*.shared.com'] });
    const { id: certificateId } = await owner.client.call(api.certificates.import, {
      domainId: stays.id,
      certificate,
      privateKey,
    });
    await owner.client.call(api.domains.link, {
      siteId: site.id,
      domainId: moves.id,
      certificateId,
    });
    await owner.client.call(api.cdn.create, { domainIds: [stays.id, moves.id] });
    await answer(api.transfers.accept);
    for (const [{ client }, { name }] of [
      [owner, stays],
      [recipient, moves],
    ]) {
      expect((await client.call(api.cdn.list, {})).rows).toMatchObject([{ title: name }]);
      expect((await client.call(api.certificates.list, {})).rows).toMatchObject([
        { linkedDomains: [name] },
      ]);
    }
  });

  test("stops the old owner's waiting request, and their open certificate order", async () => {
    const { owner, bolt, site, answer } = await offered();
    const { db } = server.services;
    const staying = (await createBolt(owner)).site;
    const [stays, moves] = await Promise.all(
      [staying, site].map(({ id }) =>
        owner.client.call(api.domains.create, { siteId: id, name: `s${id}.open.com`, www: false }),
      ),
    );
    const { id } = await owner.client.call(api.certificates.order, {
      domainId: stays.id,
      type: 'SELF_SIGNED',
    });
    await db
      .updateTable('certificates')
      .set({ link_to: JSON.stringify([stays.id, moves.id]) })
      .where('id', '=', id)
      .execute();
    const waiting = { ...server.services, target: await getBolt(db, bolt.id) };
    await answer(api.transfers.accept);
    await expect(withCalledBolt(waiting, async () => {})).rejects.toMatchObject({ status: 404 });
    const order = await db
      .selectFrom('certificates')
      .select('link_to')
      .where('id', '=', id)
      .executeTakeFirst();
    expect(JSON.parse(order.link_to)).not.toContain(moves.id);
  });

  test("changes nothing if the name is taken, and an admin's is instant and beyond the free limit", async () => {
    const { bolt, site, recipient, answer, as } = await offered({ name: 'twin' });
    const twin = (await createBolt(recipient, { name: 'twin' })).bolt;
    await expect(answer(api.transfers.accept)).rejects.toThrow('Rename one of the two');
    await recipient.client.call(api.bolts.update, { boltId: twin.id, name: 'other' });
    await createBolt(recipient);
    await expect(answer(api.transfers.accept)).rejects.toThrow('Free Bolts Limit Reached');
    expect(await as(server.admin)(api.transfers.instant, { email: recipient.email })).toMatchObject(
      { status: 'accepted', boltId: bolt.id },
    );
    expect(await sees(recipient, site)).toBe(true);
  });
});

describe('a deleted Bolt', () => {
  test('makes room for another free one, and gives up its name and its domains to its owner', async () => {
    const { owner, site, call } = await owned({ name: 'first' });
    await owner.client.call(api.domains.create, { siteId: site.id, name: 'moving.com' });
    const outcomes = await Promise.allSettled([createBolt(owner), createBolt(owner)]);
    expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
      expect.stringContaining('Free Bolts Limit Reached'),
    ]);
    await call(api.bolts.delete, { cancelImmediately: true });
    expect(await call(api.bolts.checkTrials)).toEqual({ limit: 2, used: 1, limit_reached: false });
    const again = await createBolt(owner, { name: 'first', plan: 'pro' });
    await owner.client.call(api.domains.create, { siteId: again.site.id, name: 'moving.com' });
    expect((await owner.client.call(api.sites.show, { siteId: again.site.id })).domains).toContain(
      'www.moving.com',
    );
    await expect(call(api.bolts.restore)).rejects.toThrow('Another Bolt is named first');
  });

  test('takes no change that a restore would not undo', async () => {
    const { owner, bolt, site, jobId, call } = await owned({ wordpress: true });
    const siteId = site.id;
    const { id: databaseId } = await call(api.databases.create, { name: 'kept' });
    await call(api.git.connect, { siteId, repodef });
    const { member } = await joinBolt(server, owner, bolt.id);
    await call(api.bolts.delete, { cancelImmediately: true });
    for (const [op, input] of [
      [api.sites.delete, { siteId }],
      [api.databases.delete, { databaseId }],
      [api.databases.update, { databaseId, resetPassword: true }],
      [api.git.disconnect, { siteId }],
      [api.ssh.addKey, { siteId, sshkey: randomPublicKey() }],
      [api.jobs.retry, { jobId }],
      [api.members.invite, { mail: 'late@example.com' }],
    ])
      await expect(call(op, input), op.id).rejects.toThrow(/in the archive|being deleted/);
    await call(api.members.remove, { userId: member.id });
    expect((await call(api.bolts.restore)).environments).toMatchObject([{ isDeleted: false }]);
  });

  test('leaves a certificate to the site that still uses it, where it is renewed', async () => {
    const { owner, site, call } = await owned();
    const staying = (await createBolt(owner)).site;
    const [goes, stays] = await Promise.all(
      [site, staying].map(({ id }) =>
        owner.client.call(api.domains.create, { siteId: id, name: `s${id}.left.com` }),
      ),
    );
    const pair = makeCertificate(server.folder, { names: ['*.left.com'] });
    const { id: certificateId } = await owner.client.call(api.certificates.import, {
      domainId: goes.id,
      ...pair,
    });
    await owner.client.call(api.domains.link, {
      siteId: staying.id,
      domainId: stays.id,
      certificateId,
    });
    await call(api.bolts.delete, { cancelImmediately: true });
    expect(await owner.client.call(api.certificates.show, { certificateId })).toMatchObject({
      environmentId: staying.id,
    });
  });

  test('goes to the archive at the end of its term, and is erased when its time there is over', async () => {
    const { owner, bolt, call } = await owned();
    const { token } = await owner.client.call(api.tokens.create, { name: 'lasting' });
    const status = async () =>
      (await server.request('GET', `bolts/${bolt.id}`, { token })).body.data?.attributes.status;
    expect(await call(api.bolts.delete)).toMatchObject({
      status: 'waiting',
      deleteAt: bolt.termEnd,
    });
    server.advanceClock(32 * DAY);
    await expect.poll(status).toBe('archived');
    server.advanceClock(14 * DAY);
    await expect.poll(status).toBeUndefined();
  });
});
