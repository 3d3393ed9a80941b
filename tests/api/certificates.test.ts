import { createPrivateKey } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { AgentAwayError, AgentRefusal } from '../../src/host/operations.ts';
import { readBundle } from '../../src/server/certificates/pem.ts';
import { makeLive } from '../../src/server/desired/changes.ts';
import { answerAsAgent } from '../support/agent-answers.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { removeFolder, scratchFolder } from '../support/folders.ts';
import { makeCertificate } from '../support/pem.ts';
import { createUser } from '../support/people.ts';

const server = useApiServer();
const folder = scratchFolder();
afterAll(() => removeFolder(folder));

const root = makeCertificate(folder);
const middle = makeCertificate(folder, { issuer: root });
const leaf = makeCertificate(folder, {
  issuer: middle,
  names: ['example.com', '*.example.com'],
  key: ['rsa:2048'],
});
const keyAs = (options) => createPrivateKey(leaf.privateKey).export({ format: 'pem', ...options });
const good = { certificate: leaf.certificate + middle.certificate, privateKey: leaf.privateKey };

it.each([
  ['issuer before leaf', { certificate: middle.certificate + leaf.certificate }],
  [
    'CRLF and a byte order mark',
    { certificate: `\uFEFF${good.certificate.replaceAll('\n', '\r\n')}` },
  ],
  [
    'the chain apart, twice over',
    { certificate: leaf.certificate, chain: middle.certificate + good.certificate },
  ],
  ['no line end between blocks', { certificate: leaf.certificate.trim() + middle.certificate }],
  ['one line, with spaces', { certificate: good.certificate.replaceAll('\n', ' ') }],
  ['line ends as JSON writes them', { privateKey: JSON.stringify(leaf.privateKey) }],
  [
    'indented, with text around it',
    { certificate: `Bag Attributes\n${good.certificate.replace(/^/gm, '    ')}Regards` },
  ],
  ['an unrelated certificate among them', { chain: makeCertificate(folder).certificate }],
  ['a PKCS#1 key', { privateKey: keyAs({ type: 'pkcs1' }) }],
  [
    'everything in one file',
    {
      certificate: leaf.privateKey + good.certificate,
      privateKey: good.certificate + leaf.privateKey,
    },
  ],
])('PEM with %s reads as the clean one does', (_name, changes) => {
  expect(readBundle({ ...good, ...changes }, Date.now()).pem).toBe(
    good.certificate + leaf.privateKey,
  );
});

it('PEM that has expired is refused with its date', () => {
  expect(() => readBundle(good, Date.now() + 91 * DAY)).toThrow(/expired on \d{4}-/);
});

describe('an import whose answer is lost', () => {
  const fail = (Fault) => () => Promise.reject(new Fault('It failed.'));

  /** A domain that serves a certificate, and then gets that or another one with no answer. */
  async function importedAgain(name, isSame) {
    const agent = answerAsAgent({ applySite: () => ({}), handshake: () => ({}) });
    const { id: siteId } = (await createBolt(server.admin)).site;
    const call = (op, input) => server.admin.client.call(op, { siteId, ...input });
    const { id: domainId } = await call(api.domains.create, { name, www: false });
    const make = () => ({ domainId, ...makeCertificate(folder, { names: [name] }) });
    const pem = make();
    const first = await call(api.certificates.import, pem);
    agent.applySite = fail(AgentAwayError);
    const second = await call(api.certificates.import, isSame ? pem : make());
    const recordsAfter = async (applySite) => {
      agent.applySite = applySite;
      await makeLive(server.services, { kind: 'site', id: siteId }).catch(() => undefined);
      const { rows } = await call(api.certificates.list);
      return rows.map(({ id, linkedDomains }) => [id, ...linkedDomains]);
    };
    return { first, second, recordsAfter };
  }

  it.each([
    ['other.example.org', false],
    ['same.example.org', true],
  ])('leaves only the old certificate of %s if it is then refused', async (name, isSame) => {
    const { first, recordsAfter } = await importedAgain(name, isSame);
    expect(await recordsAfter(fail(AgentRefusal))).toEqual([[first.id, name]]);
  });

  it('replaces the record of the same certificate once it serves', async () => {
    const { second, recordsAfter } = await importedAgain('again.example.org', true);
    expect(await recordsAfter(() => ({}))).toEqual([[second.id, 'again.example.org']]);
  });
});

describe('importing', () => {
  let person, site, domain;
  const call = (op, input) =>
    person.client.call(op, { siteId: site.id, domainId: domain.id, ...input });
  const linked = async (input) =>
    (await call(api.domains.show, input)).certificates.map(({ id }) => id);
  let imported;

  beforeAll(async () => {
    person = await createUser(server);
    ({ site } = await createBolt(person));
    domain = await person.client.call(api.domains.create, { siteId: site.id, name: 'example.com' });
    imported = await call(api.certificates.import, good);
  });

  it('links the domain and its www, and is not ACTIVE while no edge serves it', () => {
    expect(imported).toMatchObject({
      type: 'IMPORTED',
      status: 'ISSUED',
      autoRenew: false,
      linkedDomains: ['example.com', 'www.example.com'],
    });
  });

  const encrypted = { cipher: 'aes-128-cbc', passphrase: 'secret' };
  it.each([
    ['privateKey', 'does not belong to the certificate', () => ({ privateKey: root.privateKey })],
    [
      'privateKey',
      'has a passphrase',
      () => ({ privateKey: keyAs({ type: 'pkcs8', ...encrypted }) }),
    ],
    [
      'privateKey',
      'has a passphrase',
      () => ({ privateKey: keyAs({ type: 'pkcs1', ...encrypted }) }),
    ],
    [
      'privateKey',
      'at least 2048 bits',
      () => makeCertificate(folder, { names: ['example.com'], key: ['rsa:1024'] }),
    ],
    [
      'certificate',
      'holds a private key, and no certificate',
      () => ({ certificate: leaf.privateKey }),
    ],
    ['certificate', 'cut off', () => ({ certificate: good.certificate.slice(0, -100) })],
    [
      'certificate',
      'damaged',
      () => ({ certificate: leaf.certificate.replace(/\n.{64}\n/, '\n') }),
    ],
    [
      'certificate',
      'is for other.com, and not for example.com',
      () => makeCertificate(folder, { names: ['other.com'] }),
    ],
    ['chain', 'not PEM text', () => ({ chain: '0\u0082\u0003binary' })],
  ])('refuses the %s that %s, and keeps the old one', async (field, cause, changes) => {
    await expect(call(api.certificates.import, { ...good, ...changes() })).rejects.toMatchObject({
      fields: { [field]: expect.stringContaining(cause) },
    });
    expect(await linked()).toEqual([imported.id]);
    expect((await call(api.certificates.list)).rows).toHaveLength(1);
  });

  it('lets no key out, in an answer, the audit log or the database', async () => {
    const answers = await Promise.all(
      ['admin/certificates', 'admin/domains', 'admin/audit'].map((path) =>
        server.request('GET', path, server.admin),
      ),
    );
    const rows = await server.services.db.selectFrom('certificates').selectAll().execute();
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(JSON.stringify([answers, rows])).not.toMatch(/PRIVATE KEY|bundle\\"/);
  });

  it('refuses to delete it while it is in use, or to renew it', async () => {
    const certificateId = imported.id;
    await expect(call(api.certificates.delete, { certificateId })).rejects.toThrow(
      'Unlink it from example.com, www.example.com first',
    );
    await expect(call(api.certificates.renew, { certificateId })).rejects.toThrow(
      'Import a new one',
    );
  });

  it("serves another of the customer's sites, outlives its first site, and serves no stranger", async () => {
    const certificateId = imported.id;
    const stranger = await createUser(server);
    const add = async (owner, name) => {
      const siteId = (await createBolt(owner)).site.id;
      return {
        siteId,
        domainId: (await owner.client.call(api.domains.create, { siteId, name })).id,
        certificateId,
      };
    };
    const [blog, theirs] = [
      await add(person, 'blog.example.com'),
      await add(stranger, 'theirs.com'),
    ];
    await expect(stranger.client.call(api.domains.link, theirs)).rejects.toMatchObject({
      status: 404,
    });
    await expect(server.admin.client.call(api.domains.link, theirs)).rejects.toThrow(
      'another customer',
    );
    await expect(call(api.domains.link, await add(person, 'a.b.example.com'))).rejects.toThrow(
      'and not for a.b.example.com',
    );

    expect((await call(api.domains.certificates, blog)).rows).toMatchObject([
      { id: certificateId },
    ]);
    await call(api.domains.link, blog);
    await watchJob(person.client, (await call(api.sites.delete)).id);
    expect(await linked(blog)).toEqual([certificateId]);
  });
});

it('says why an issuer that is not set up cannot be ordered from, and limits orders for one name', async () => {
  const { client } = server.admin;
  const domain = await client.call(api.domains.create, {
    siteId: (await createBolt(server.admin)).site.id,
    name: 'limited.com',
  });
  const order = (type) =>
    client.call(api.certificates.order, { domainId: domain.id, type, challenge: 'http' });
  expect(await client.call(api.certificates.offers, {})).toContainEqual(
    expect.objectContaining({ price: 9900, unavailable: 'The provider has not set up Sectigo.' }),
  );
  await expect(order('SECTIGO')).rejects.toThrow('has not set up Sectigo');

  expect((await order('LETS_ENCRYPT')).id).toBe((await order('LETS_ENCRYPT')).id);
  for (let placed = 1; placed <= 5; placed++)
    await client.call(api.certificates.delete, { certificateId: (await order('LETS_ENCRYPT')).id });
  await expect(order('LETS_ENCRYPT')).rejects.toMatchObject({ status: 429 });
});
