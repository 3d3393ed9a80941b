import { beforeEach, describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import { signupFlow } from '../../src/core/flows/signup.ts';
import { DAY, HOUR, MINUTE } from '../../src/core/rules/dates.ts';
import { guestClient } from '../../src/terminal/session.ts';
import { applicant, lastToken, newcomer } from '../support/accounts.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { createUser, PASSWORD, signIn, unique } from '../support/people.ts';
import { expectRateLimit } from '../support/rate-limits.ts';
import { useTwilio } from '../support/twilio.ts';

const env = { PANEL_OTHER_CURRENCIES: 'nok' };
const twilio = useTwilio(env);
const server = useApiServer(env);
const guest = (op, input) => guestClient(server.url).call(op, input);
const fieldsOf = (call) =>
  call.then(
    () => ({}),
    ({ fields }) => fields,
  );
const MOBILE = { mobile: '406 12 345' };

beforeEach(async () => {
  server.resetClock();
  await server.services.db.deleteFrom('rate_limits').execute();
});

describe('sign-up', () => {
  test('makes the account only by its link, once, whatever the letter case and the script', async () => {
    const person = applicant({
      ...MOBILE,
      email: ' Ase@Example.com ',
      firstname: 'Åse',
      lastname: '山田',
      country: 'norway',
    });
    await guest(api.signup.signUp, person);
    await expect(signIn(server.url, person)).rejects.toMatchObject({ status: 401 });
    await guest(api.signup.resendMail, { email: 'ASE@example.com' });
    const token = await lastToken(server, 'ase@example.com');
    expect((await guest(api.signup.verifyEmail, { token })).session.signupState).toBe(
      'phone_verification_needed',
    );
    await expect(guest(api.signup.verifyEmail, { token })).rejects.toThrow(
      'has been used or has expired',
    );
    const { client } = await signIn(server.url, person);
    expect(await client.call(api.account.show, {})).toMatchObject({
      name: 'Åse 山田',
      mobile: '+4740612345',
      country: 'NO',
    });
  });

  test.each([
    [{ firstname: ' ' }, { firstname: 'Please provide a first name' }],
    [{ lastname: '' }, { lastname: 'Please provide a last name' }],
    [{ tos: false }, { tos: 'You must accept the terms.' }],
    [
      { password_confirmation: 'another one' },
      { password_confirmation: 'The passwords do not match.' },
    ],
    [{ country: 'XX' }, { country: expect.stringContaining('not a country') }],
    [{ mobile: '12' }, { mobile: expect.stringContaining('Please enter a mobile number') }],
  ])('refuses %j', async (change, fields) => {
    expect(await fieldsOf(guest(api.signup.signUp, applicant({ ...MOBILE, ...change })))).toEqual(
      fields,
    );
  });

  test("a stranger's attempt never gives the account its password, whichever link is followed", async () => {
    const [owner, password] = [applicant(MOBILE), 'of the stranger'];
    const { email } = owner;
    await guest(api.signup.signUp, owner);
    await guest(api.signup.signUp, { ...owner, password, password_confirmation: password });
    await guest(api.signup.resendMail, { email });
    await guest(api.signup.verifyEmail, { token: await lastToken(server, email) });
    await expect(signIn(server.url, { email, password })).rejects.toMatchObject({ status: 401 });
    await guest(api.signup.resetPassword, {
      token: await lastToken(server, email),
      password: PASSWORD,
    });
    await signIn(server.url, owner);
  });

  test('done twice alike keeps its password', async () => {
    const person = applicant(MOBILE);
    await guest(api.signup.signUp, person);
    expect((await newcomer(server, person)).user.account_email).toBe(person.email);
  });

  test("asking for other mail does not use up an address's resets", async () => {
    const email = server.admin.user.account_email;
    for (let n = 0; n < 5; n++) await guest(api.signup.resendMail, { email });
    await guest(api.signup.requestReset, { email });
  });

  test.each(['auth/signup', 'auth/reset-password', 'auth/signup/resend-email'])(
    '%s answers alike for a known address, up to its limit',
    async (path) => {
      const answers = [];
      for (const email of [(await createUser(server)).email, `${unique('unknown')}@example.com`]) {
        const statuses = [];
        for (let n = 0; n < 6; n++)
          statuses.push(
            (await server.request('POST', path, { body: applicant({ ...MOBILE, email }) })).status,
          );
        answers.push(statuses);
      }
      expect(answers).toEqual(Array(2).fill([204, 204, 204, 204, 204, 429]));
    },
  );

  test('when closed, is only for those who are invited', async () => {
    const owner = await createUser(server);
    const [invited, { bolt }] = [applicant(MOBILE), await createBolt(owner)];
    await owner.client.call(api.members.invite, { boltId: bolt.id, mail: invited.email });
    const early = applicant(MOBILE);
    await guest(api.signup.signUp, early);
    const token = await lastToken(server, early.email);
    server.services.settings.signup = false;
    const statusOf = async (body) => (await server.request('POST', 'auth/signup', { body })).status;
    const statuses = [await statusOf(applicant(MOBILE)), await statusOf(invited)];
    statuses.push((await server.request('POST', 'auth/verify-email', { body: { token } })).status);
    server.services.settings.signup = true;
    expect(statuses).toEqual([403, 204, 403]);
  });
});

describe('the wizard', () => {
  async function wizard() {
    const person = await newcomer(server, MOBILE);
    const runner = new FlowRunner(signupFlow, { client: person.client, drafts: false });
    await runner.open();
    const send = async (answers, ...types) => {
      for (const event of [{ type: 'answer', answers }, ...types.map((type) => ({ type }))])
        await runner.send(event);
      return runner.getState();
    };
    return { person, send };
  }

  test('takes the SMS code and the account type, and until then the account can do nothing else', async () => {
    const { person, send } = await wizard();
    expect(twilio.sent.at(-1)).toMatchObject({ To: '+4740612345', From: '+15005550006' });
    await expect(createBolt(person)).rejects.toThrow('Finish signing up');
    await expect(
      person.client.call(api.signup.setAccountType, { accountType: 'personal', currency: 'USD' }),
    ).rejects.toMatchObject({ status: 409 });
    expect((await send({ code: 'wrong' }, 'next')).errors).toEqual({ code: 'The code is wrong.' });
    expect((await send({ code: twilio.lastCode().replace(/.../, '$& ') }, 'next')).step).toBe(
      'intent_verification_needed',
    );
    expect((await send({ currency: '' }, 'next')).errors).toEqual({
      currency: 'Currency value is required',
    });
    expect(
      (await send({ accountType: 'agency', company: 'Example Ltd', currency: 'NOK' }, 'next')).step,
    ).toBe('signup_complete');
    expect((await createBolt(person)).bolt.customerName).toBe('Example Ltd');
  });

  test('says when an SMS cannot be sent, and a code expires and cannot be guessed', async () => {
    const { send } = await wizard();
    expect((await send({ mobile: '+1 500 555 0001' }, 'resend')).errors.mobile).toContain(
      'No SMS can be sent',
    );
    twilio.busy = true;
    expect((await send(MOBILE, 'resend')).failure).toContain('could not be sent');
    twilio.busy = false;
    server.advanceClock(10 * MINUTE + 1);
    expect((await send({ code: twilio.lastCode() }, 'next')).errors.code).toContain('expired');
    expect((await send({}, 'resend')).answers.code).toBe('');
    await send({ code: '1' }, 'next', 'next', 'next', 'next');
    expect((await send({ code: twilio.lastCode() }, 'next')).failure).toContain(
      'More than 5 codes were wrong',
    );
  });

  test.each([
    ['user', 5, ({ user_id }) => user_id],
    ['number', 5, () => '+47'],
    ['IP address', 50, () => '127.0.0.1'],
  ])('sends one %s %i codes a day', async (_by, allowed, nameOf) => {
    const { client, user } = await newcomer(server, MOBILE);
    const limit = { name: `SMS for ${nameOf(user)}`, allowed, window: DAY };
    await server.services.db.deleteFrom('rate_limits').execute();
    await expectRateLimit(server, limit, () => client.call(api.signup.sendCode, MOBILE));
  });

  test('leaves one who skips the phone to staff', async () => {
    const { person, send } = await wizard();
    expect((await send({}, 'confirm')).step).toBe('phone_verification_needed');
    expect((await send({}, 'resend', 'skip')).note).toBeUndefined();
    expect(await send({}, 'skip', 'confirm', 'next', 'next')).toMatchObject({
      step: 'manual_verification_needed',
      note: 'Your account is still waiting to be verified.',
    });
    await expect(createBolt(person)).rejects.toThrow('waits for staff');
    await server.admin.client.call(api.users.verify, { userId: person.user.user_id });
    expect((await send({}, 'next')).step).toBe('signup_complete');
  });
});

test('a reset link works once and for three hours, opens no session itself, and ends the old ones', async () => {
  const person = await createUser(server);
  const link = async () =>
    (await guest(api.signup.requestReset, { email: person.email })) ??
    lastToken(server, person.email);
  const reset = (token) =>
    guest(api.signup.resetPassword, { token, password: 'a brand new password' });
  const old = await link();
  expect((await server.request('GET', 'bolts', { token: old })).status).toBe(401);
  server.advanceClock(3 * HOUR + 1);
  await expect(reset(old)).rejects.toThrow('has been used or has expired');
  const token = await link();
  await reset(`https://panel.example.com/reset-password?token=${token}`);
  await expect(reset(token)).rejects.toThrow('has been used or has expired');
  await expect(person.client.call(api.account.show, {})).rejects.toMatchObject({ status: 401 });
  await signIn(server.url, { ...person, password: 'a brand new password' });
});
