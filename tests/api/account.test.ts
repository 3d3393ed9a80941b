import { createHmac } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { customerSubject } from '../../src/core/actions/users.ts';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { guestClient } from '../../src/terminal/session.ts';
import { codeOf, lastToken, mailsTo, PNG, turnOnMfa } from '../support/accounts.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { createUser, PASSWORD, signIn } from '../support/people.ts';

const server = useApiServer({
  PANEL_CANNY_KEY: 'canny key',
  PANEL_CHATWOOT_URL: 'https://chat.example.com',
  PANEL_CHATWOOT_WEBSITE_TOKEN: 'inbox',
  PANEL_CHATWOOT_IDENTITY_TOKEN: 'identity',
});
const password = PASSWORD;

describe('MFA', () => {
  const login = ({ email }) =>
    server.request('POST', 'auth/login', { body: { username: email, password } });
  const give = async (mfa_token, otp) =>
    (await server.request('POST', 'auth/mfa/otp', { body: { mfa_token, otp } })).status;

  test('answers as v1 clients expect, and takes each code once', async () => {
    const person = await createUser(server);
    const { secret, recoveryCodes } = await turnOnMfa(person);
    const { body } = await login(person);
    expect(body).toMatchObject({ error: 'mfa_required', mfa_token: expect.any(String) });
    expect((await server.request('GET', 'bolts', { token: body.mfa_token })).status).toBe(401);
    const code = codeOf(secret, 1);
    const statuses = [
      await give(body.mfa_token, code),
      await give(body.mfa_token, recoveryCodes[0]),
    ];
    for (const otp of [code, recoveryCodes[0].toUpperCase(), recoveryCodes[0]])
      statuses.push(await give((await login(person)).body.mfa_token, otp));
    expect(statuses).toEqual([200, 409, 422, 200, 422]);
  });

  test('cannot be guessed, even with new sign-ins', async () => {
    const person = await createUser(server);
    const { recoveryCodes } = await turnOnMfa(person);
    const { mfa_token } = (await login(person)).body;
    for (let n = 0; n < 10; n++) await give(mfa_token, 'wrong');
    expect(await give((await login(person)).body.mfa_token, recoveryCodes[0])).toBe(429);
  });

  test('where it is required, must be set up first and cannot be disabled', async () => {
    const person = await createUser(server);
    server.services.settings.requireMfa = 'everyone';
    onTestFinished(() => void (server.services.settings.requireMfa = 'nobody'));
    await expect(person.client.call(api.tokens.create, { name: 'a way around' })).rejects.toThrow(
      'requires multi-factor',
    );
    await turnOnMfa(person);
    await createBolt(person);
    await expect(person.client.call(api.account.disableMfa, { password })).rejects.toThrow(
      'Cannot disable MFA',
    );
  });

  test('is required of staff before they see a customer, even by the calls that set it up', async () => {
    const { user } = await createUser(server);
    server.services.settings.requireMfa = 'staff';
    onTestFinished(() => void (server.services.settings.requireMfa = 'nobody'));
    const statusWith = async (headers) =>
      (await server.request('GET', 'admin/user-profile', { token: server.admin.token, headers }))
        .status;
    expect([
      await statusWith(),
      await statusWith({ 'x-acting-for': `${user.account_id}` }),
    ]).toEqual([200, 403]);
  });

  test('that was begun with an old password cannot be turned on', async () => {
    const { client } = await createUser(server);
    const { secret } = await client.call(api.account.startMfa, { password });
    await client.call(api.account.changePassword, {
      password,
      newPassword: 'a brand new password',
    });
    await expect(client.call(api.account.confirmMfa, { otp: codeOf(secret) })).rejects.toThrow(
      'Set up an authenticator app first',
    );
  });
});

test.each([
  'changeEmail',
  'changePassword',
  'startMfa',
  'disableMfa',
  'newRecoveryCodes',
  'delete',
])('%s asks for the password again', async (name) => {
  const person = await createUser(server);
  await turnOnMfa(person);
  const input = {
    password: 'not the password',
    newPassword: 'a brand new password',
    email: 'a@example.com',
  };
  await expect(person.client.call(api.account[name], input)).rejects.toMatchObject({
    fields: { password: 'That is not your password.' },
  });
});

test('a new password ends the other sessions, and not this one', async () => {
  const person = await createUser(server);
  const other = await signIn(server.url, person);
  await person.client.call(api.account.changePassword, {
    password,
    newPassword: 'a brand new password',
  });
  expect((await person.client.call(api.account.sessions, {})).rows).toMatchObject([
    { isCurrent: true, ip: '127.0.0.1' },
  ]);
  await expect(other.client.call(api.account.show, {})).rejects.toMatchObject({ status: 401 });
});

test('an address changes by its link, the old one is told, and a taken one is not given away', async () => {
  const [person, other] = [await createUser(server), await createUser(server)];
  for (const email of [other.email, 'moved@example.com'])
    expect(await person.client.call(api.account.changeEmail, { email, password })).toEqual({
      email,
    });
  expect((await mailsTo(server, other.email))[0].body).not.toContain('token=');
  expect((await person.client.call(api.account.show, {})).email).toBe(person.email);
  await guestClient(server.url).call(api.signup.verifyEmail, {
    token: await lastToken(server, 'moved@example.com'),
  });
  await signIn(server.url, { email: 'moved@example.com', password });
  expect((await mailsTo(server, person.email))[0].subject).toContain('moved@example.com');
});

test('a picture comes as a form too, and what is no picture or too large is refused', async () => {
  const { token, client } = await createUser(server);
  const upload = (bytes) => {
    const body = new FormData();
    body.set('_method', 'PUT');
    body.set('picture', new Blob([bytes]), 'me.png');
    return fetch(`${server.url}/v1/user-profile/picture`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body,
    });
  };
  const statuses = [];
  for (const bytes of [
    PNG,
    '<svg onload="alert(1)"/>',
    '',
    Buffer.concat([PNG, Buffer.alloc(2 ** 21)]),
  ])
    statuses.push((await upload(bytes)).status);
  expect(statuses).toEqual([200, 422, 422, 413]);
  const { picture } = await client.call(api.account.show, {});
  expect(Buffer.from(await (await fetch(server.url + picture)).arrayBuffer())).toEqual(PNG);
});

test('an account is not deleted while it has a Bolt, even in the archive', async () => {
  const person = await createUser(server);
  const boltId = (await createBolt(person)).bolt.id;
  await person.client.call(api.bolts.delete, { boltId, cancelImmediately: true });
  await expect(person.client.call(api.account.delete, { password })).rejects.toThrow(
    'The account has 1 Bolt',
  );
  await watchJob(person.client, (await person.client.call(api.bolts.erase, { boltId })).id);
  await person.client.call(api.account.delete, { password });
  await expect(signIn(server.url, person)).rejects.toMatchObject({ status: 401 });
});

test("the feedback portal's token and the chat's hash are signed as those services check them", async () => {
  const { client, user } = await createUser(server);
  const input = { companyID: 'c1', redirect: 'https://feedback.example.com/' };
  const url = new URL((await client.call(api.account.feedbackSignIn, input)).url);
  const [head, claims, signature] = url.searchParams.get('ssoToken').split('.');
  expect([url.origin + url.pathname, Object.fromEntries(url.searchParams)]).toMatchObject([
    'https://canny.io/api/redirects/sso',
    input,
  ]);
  expect(signature).toBe(
    createHmac('sha256', 'canny key').update(`${head}.${claims}`).digest('base64url'),
  );
  expect(JSON.parse(Buffer.from(claims, 'base64url'))).toMatchObject({
    id: `${user.user_id}`,
    email: user.account_email,
    name: 'Test Person',
  });
  expect(user.chat.userHash).toBe(
    createHmac('sha256', 'identity').update(`${user.user_id}`).digest('hex'),
  );
  expect(server.admin.user.chat).toBeNull();
});

test("search finds one's own, and for staff also customers", async () => {
  const [person, stranger] = [
    await createUser(server, 'customer', 'Needle Person'),
    await createUser(server),
  ];
  const { site } = await createBolt(person, { name: 'needle shop' });
  await person.client.call(api.domains.create, { siteId: site.id, name: 'needle.com', www: false });
  const kinds = async ({ client }) =>
    (await client.call(api.search.everywhere, { q: 'NEEDLE' })).map(({ kind }) => kind).join();
  expect([await kinds(stranger), await kinds(person), await kinds(server.admin)]).toEqual([
    '',
    'bolts,sites,domains',
    'bolts,sites,domains,customers',
  ]);
  await person.client.call(api.account.updateCustomer, { company: 'Haystack Ltd' });
  const { user_id: userId, account_id: id } = person.user;
  const asked = { kind: 'customers', q: person.email };
  expect(await server.admin.client.call(api.search.autocomplete, asked)).toMatchObject([
    { id, userId, companyName: 'Haystack Ltd', firstName: 'Needle', lastName: expect.any(String) },
  ]);
  const [picked] = await customerSubject.search(server.admin.client, person.email);
  expect(customerSubject.describe(picked)).toContain(`Haystack Ltd (no. ${id}), Needle`);
  await expect(
    person.client.call(api.search.autocomplete, { kind: 'customers', q: 'n' }),
  ).rejects.toMatchObject({ status: 403 });
});
