import { describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY, MINUTE } from '../../src/core/rules/dates.ts';
import { issueSignInLink } from '../../src/server/auth/credentials.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { ADMIN, createUser, PASSWORD, signIn } from '../support/people.ts';

const server = useApiServer();
const login = (body, headers) => server.request('POST', 'auth/login', { body, headers });
const statusWith = async (token) => (await server.request('GET', 'bolts', { token })).status;

describe('signing in', () => {
  test('takes the address in any case, and user-info tells the role', async () => {
    const { body } = await login({ username: ' Admin@Example.COM ', password: ADMIN.password });
    expect(body.data).toMatchObject({ signupState: 'signup_complete', expires_in: 30 * 86400 });
    const info = await server.request(
      'GET',
      `auth/user-info?access_token=${body.data.access_token}`,
    );
    expect(info.body.data).toMatchObject({
      isAdmin: true,
      isStaff: false,
      account_email: ADMIN.email,
    });
  });

  test('does not tell a wrong password from an unknown address', async () => {
    const wrong = await login({ username: ADMIN.email, password: 'wrong' });
    const unknown = await login({ username: 'nobody@example.com', password: 'wrong' });
    expect([wrong.status, wrong.body]).toEqual([401, unknown.body]);
  });

  test('stops after ten failures, also at once, until the window has passed', async () => {
    const { email } = await createUser(server);
    const guesses = await Promise.all(
      Array.from({ length: 14 }, () => login({ username: email, password: 'guess' })),
    );
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
    const refused = await login({ username: email, password: PASSWORD });
    expect([refused.status, refused.body.message]).toEqual([
      429,
      'More than 10 sign-ins have failed. Try again in 15 minutes.',
    ]);
    server.advanceClock(15 * MINUTE);
    expect((await login({ username: email, password: PASSWORD })).status).toBe(200);
  });

  test('a link works once, for 864 seconds, and is no token', async () => {
    const use = async (token) =>
      (await server.request('POST', 'auth/link', { body: { token } })).status;
    const [first, second] = [
      await issueSignInLink(server.services, 1),
      await issueSignInLink(server.services, 1),
    ];
    expect(await statusWith(first)).toBe(401);
    server.advanceClock(850_000);
    expect([await use(first), await use(first)]).toEqual([200, 401]);
    server.advanceClock(14_000);
    expect(await use(second)).toBe(401);
  });

  test('logout ends that session alone', async () => {
    const person = await createUser(server);
    const second = await signIn(server.url, person);
    await person.client.call(api.auth.logout, {});
    expect([await statusWith(person.token), await statusWith(second.token)]).toEqual([401, 200]);
  });
});

describe('the session cookie', () => {
  const account = { username: ADMIN.email, password: ADMIN.password, cookie: true };

  test('is HttpOnly and strict, and the token appears in no body', async () => {
    const response = await login(account, { origin: server.url });
    const cookie = response.headers.get('set-cookie');
    expect(cookie).toMatch(/HttpOnly/);
    expect(cookie).toMatch(/SameSite=Strict/);
    const info = await server.request('GET', 'auth/user-info', {
      headers: { cookie: cookie.split(';')[0] },
    });
    expect(info.status).toBe(200);
    expect(response.text + info.text).not.toContain('bps_');
  });

  test('changes nothing when another origin sends it', async () => {
    const cookie = (await login(account, { origin: server.url })).headers
      .get('set-cookie')
      .split(';')[0];
    const create = async (headers) =>
      (
        await server.request('POST', 'tokens', {
          body: { name: 'x' },
          headers: { cookie, ...headers },
        })
      ).status;
    expect(await create({ origin: 'http://127.0.0.1:8080' })).toBe(403);
    expect(await create({})).toBe(403);
    expect(await create({ origin: server.url })).toBe(201);
    expect((await login(account, { origin: 'https://example.com' })).status).toBe(403);
  });
});

describe('the audit log', () => {
  test('names who acted and for whom, refusals too, and holds no secret', async () => {
    const [staff, customer] = [await createUser(server, 'staff'), await createUser(server)];
    const headers = { 'x-acting-for': `${customer.user.account_id}` };
    const made = await server.request('POST', 'admin/bolts', {
      token: staff.token,
      headers,
      body: { name: 'for them' },
    });
    expect(made.body.data.attributes.customerId).toBe(customer.user.account_id);
    await server.request('POST', 'admin/tokens', {
      token: staff.token,
      headers,
      body: { name: 'x' },
    });

    const { rows } = await server.admin.client.call(api.audit.list, { perPage: 200 });
    expect(rows.slice(0, 2)).toMatchObject([
      { actor: staff.email, operation: 'tokens.create', status: 403 },
      {
        actor: staff.email,
        actingFor: customer.user.account_id,
        operation: 'bolts.create',
        status: 201,
        input: { name: 'for them' },
      },
    ]);
    expect(JSON.stringify(rows)).not.toMatch(new RegExp(`${PASSWORD}|${ADMIN.password}|bp[sltk]_`));
    expect((await server.admin.client.call(api.audit.list, { q: 'createStaff' })).meta.total).toBe(
      1,
    );
  });
});

describe('tokens', () => {
  test('no credential is stored as it is used', async () => {
    const person = await createUser(server);
    const { token } = await person.client.call(api.tokens.create, { name: 'ci' });
    const { site } = await createBolt(person);
    const { db } = server.services;
    const tables = ['credentials', 'users', 'sites', 'internal_certificates', 'platform_values'];
    const stored = JSON.stringify(
      await Promise.all(tables.map((table) => db.selectFrom(table).selectAll().execute())),
    );
    for (const secret of [token, person.token, site.apikey, PASSWORD, 'PRIVATE KEY'])
      expect(stored).not.toContain(secret);
  });

  test('can be limited only to what their maker can see', async () => {
    const { site } = await createBolt(server.admin);
    const attempt = (await createUser(server)).client.call(api.tokens.create, {
      name: 'x',
      siteId: site.id,
    });
    await expect(attempt).rejects.toMatchObject({
      status: 422,
      fields: { siteId: 'Site not found' },
    });
  });

  test('end when revoked or expired, and cannot make one that outlives them', async () => {
    const { client, token: session } = await createUser(server);
    const [short, revoked] = [
      await client.call(api.tokens.create, { name: 'short', days: 1 }),
      await client.call(api.tokens.create, { name: 'gone' }),
    ];
    const child = await server.request('POST', 'tokens', {
      token: short.token,
      body: { name: 'child', days: 99 },
    });
    expect(child.body.data.attributes.expiresAt).toBe(short.expiresAt);
    await client.call(api.tokens.revoke, { tokenId: revoked.id });
    expect([await statusWith(short.token), await statusWith(revoked.token)]).toEqual([200, 401]);
    expect(JSON.stringify(await client.call(api.tokens.list, {}))).not.toContain('bpt_');
    server.advanceClock(DAY);
    expect([await statusWith(short.token), await statusWith(session)]).toEqual([401, 200]);
    server.advanceClock(29 * DAY);
    expect(await statusWith(session)).toBe(401);
  });
});
