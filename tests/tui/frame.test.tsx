import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { expect, it, onTestFinished } from 'vitest';
import { authApi } from '../../src/core/api/auth.ts';
import { api } from '../../src/core/api/registry.ts';
import { findTarget, openSession, rememberSignIn } from '../../src/terminal/session.ts';
import { codeOf } from '../support/accounts.ts';
import { createBolt } from '../support/api-server.ts';
import { createUser } from '../support/people.ts';
import { KEYS, openTui, tuiAs } from '../support/tui.tsx';
import { usePlatform } from '../support/use-platform.ts';

const platform = usePlatform();

async function customerWithSite() {
  const person = await createUser(platform);
  const site = await platform.createSite({ person });
  const tui = await tuiAs(platform, person);
  await tui.sees(site.boltName);
  return { person, site, tui };
}

it('signs in, and says so when the password is wrong', async () => {
  const person = await createUser(platform);
  const tui = await openTui({ PANEL_CONFIG_DIR: join(platform.folder, 'new') }, {});
  await tui.press(
    platform.url,
    KEYS.enter,
    person.email,
    KEYS.enter,
    'not the password',
    KEYS.enter,
  );
  await tui.sees(/incorrect|wrong|invalid/i);
  await tui.press(person.password, KEYS.enter);
  await tui.sees('No Bolts yet');
  expect(tui.frames.join()).not.toContain(person.password);
});

it('keeps keys that are typed while a screen loads for that screen, and drops them if it fails', async () => {
  const { site, tui } = await customerWithSite();
  await tui.press(`:allocation${KEYS.enter}/lost`);
  await tui.sees(/bucket/i);
  await tui.press(`${KEYS.enter}`);
  await tui.sees(`Bolts › ${site.boltName}`);
  await tui.press(`:billing${KEYS.enter}?`);
  await tui.sees(/^ *Billing$[^]*esc close/m);
});

it('keeps keys that are typed while it connects, and gives none of them to the sign-in', async () => {
  const { token } = await createUser(platform);
  const open = async (target) => {
    let answer;
    const mayAnswer = new Promise((resolve) => (answer = resolve));
    const server = createServer(async (socket) => {
      await mayAnswer;
      pipeline(socket, connect(new URL(platform.url).port, '127.0.0.1'), socket, () => {});
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}`;
    const tui = await openTui(platform.env, { url, ...target });
    await tui.press(':tok', `ens${KEYS.enter}`);
    expect(tui.screen()).toContain('Connecting…');
    answer();
    return tui;
  };
  await (await open({ token })).sees('API tokens 0');
  const refused = await open({ token: 'ended' });
  await refused.sees('Sign in');
  await refused.press('ann');
  await refused.sees(/Email address +ann$/m);
});

it('goes in with Enter and back with Esc, and its help lists the keys of the screen', async () => {
  const { site, tui } = await customerWithSite();
  await tui.press(KEYS.enter);
  await tui.sees(site.hostname);
  await tui.press(KEYS.enter);
  await tui.sees(site.webRoot);
  await tui.press('?');
  await tui.sees(/ctrl.d +delete/i);
  await tui.press(KEYS.esc, KEYS.esc, KEYS.esc);
  await tui.sees('Bolts 1');
});

it("shows the shared rule's message for an invalid field, and keeps what was typed", async () => {
  const { site, tui } = await customerWithSite();
  await tui.jump('sites');
  await tui.sees(site.hostname);
  await tui.press('e', KEYS.clear, 'abc', KEYS.enter);
  await tui.sees('The site name must be at least 6 characters long');
  await tui.press('def', KEYS.enter);
  await tui.sees('The site is now named abcdef.');
});

it('loses no key of fast typing', async () => {
  const { tui } = await customerWithSite();
  const name = 'the quick brown fox jumps over the lazy dog 012345';
  await tui.press('e', KEYS.clear, ...name.match(/.{1,3}/g), KEYS.enter);
  await tui.sees(`The Bolt is now named ${name}.`);
});

it('sends a form from its first field, and selects the row that it made', async () => {
  const tui = await tuiAs(platform, await createUser(platform));
  await tui.jump('tokens');
  for (const [count, name] of ['one', 'two', 'three'].entries()) {
    await tui.sees(`API tokens ${count}`);
    await tui.press('n', name, KEYS.ctrlS);
    await tui.sees('shown only once');
    await tui.press(KEYS.enter);
    await tui.sees(new RegExp(`^› ${name} `, 'm'));
  }
});

it('offers the choices of a search with nothing typed', async () => {
  const { site, tui } = await customerWithSite();
  await tui.jump('tokens');
  await tui.press('n', KEYS.enter, KEYS.enter, KEYS.enter);
  await tui.sees('ctrl+n next match');
  await tui.press(KEYS.ctrlN);
  await tui.sees(new RegExp(`› Limit to a Bolt +${site.boltName}`));
});

it('deletes nothing unless the name is typed', async () => {
  const { site, tui } = await customerWithSite();
  await tui.press(KEYS.ctrlD, 'another', KEYS.enter);
  await tui.sees('You must confirm by entering the Bolt name.');
  await tui.press(KEYS.esc);
  await tui.sees('You canceled your action.');
  expect((await platform.show(site)).isDeleted).toBe(false);
});

it('draws only the rows that fit, and keeps the selection when rows arrive', async () => {
  const person = await createUser(platform);
  for (let n = 10; n < 50; n++) await createBolt(person, { name: `bolt ${n}`, site: false });
  const tui = await tuiAs(platform, person);
  await tui.sees('Bolts 40');
  expect(tui.screen().split('\n').length).toBeLessThanOrEqual(24);
  await tui.press('j', 'j');
  await tui.sees(/^› *bolt 12/m);

  for (const name of ['bolt 00', 'bolt 99']) await createBolt(person, { name, site: false });
  await tui.sees('Bolts 42');
  expect(tui.screen()).toMatch(/^› *bolt 12/m);
});

it("offers a customer none of the staff's places", async () => {
  for (const [person, isOffered] of [
    [await createUser(platform), false],
    [platform.admin, true],
  ]) {
    const tui = await tuiAs(platform, person);
    await tui.press(':');
    await tui.sees('tokens');
    expect(tui.screen().includes('outbox')).toBe(isOffered);
    // The last of them, so all fit.
    expect(tui.screen()).toContain('sign-out');
  }
});

it('keeps the view across a new sign-in', async () => {
  const { person, site, tui } = await customerWithSite();
  await tui.press(KEYS.enter);
  await tui.sees(site.hostname);
  await person.client.call(authApi.logout, {});
  await tui.sees('Sign in');
  await tui.press(person.password, KEYS.enter);
  await tui.sees(site.hostname);
});

it('sets up MFA from the secret alone, in a window too short for the QR code', async () => {
  const person = await createUser(platform);
  const tui = await tuiAs(platform, person);
  await tui.jump('account');
  await tui.sees('m set up MFA');
  await tui.press('m', person.password, KEYS.enter);
  await tui.sees(/The QR code needs \d+ more rows/);
  const [, secret] = /Secret +(\S+)/.exec(tui.screen());
  await tui.press(KEYS.enter);
  await tui.sees(/only once you confirm a code[^]*m confirm code/);
  await tui.press('m', codeOf(secret), KEYS.enter);
  await tui.sees(/Recovery codes {2}\S+ {2}\S+(\n {18}\S+ {2}\S+){4}/);
  await tui.press(KEYS.enter);
  await tui.sees(/MFA +on/);
});

it("shows a row's change on its own screen, though only its list can be read", async () => {
  const { person, tui } = await customerWithSite();
  const { token } = await person.client.call(api.tokens.create, { name: 'watched' });
  await tui.jump('tokens');
  await tui.find('watched');
  await tui.press(KEYS.enter);
  await tui.sees(/Last used.* (-|never)/);
  await openSession({ url: platform.url, token });
  await tui.press('r');
  await tui.sees(/Last used.* \d{4}-[^]*› watched/);
});

it("follows a Bolt's transfer on its screen, where the owner can cancel it", async () => {
  const { person, site, tui } = await customerWithSite();
  const { email } = await createUser(platform);
  await person.client.call(api.transfers.request, { boltId: site.boltId, email });
  await tui.press('T');
  await tui.sees(/Status +pending[^]*› Transfer/);
  await tui.press('a', KEYS.enter);
  await tui.sees(/Status +cancelled/);
});

it("leaves the site's name out of its own cronjobs, so that the command has room", async () => {
  const { person, site, tui } = await customerWithSite();
  await person.client.call(api.cronjobs.create, {
    siteId: site.id,
    schedule: '0 0 1 1 *',
    command: 'true',
  });
  await tui.jump('sites');
  await tui.sees('Sites 1');
  await tui.press('T');
  await tui.sees(/COMMAND +SCHEDULE/);
});

it('offers a locked account the sign-in, whose errors go once their field is changed', async () => {
  const person = await createUser(platform);
  await platform.admin.client.call(api.lockdowns.create, {
    customerId: person.user.account_id,
    lockType: 'soft',
  });
  const tui = await openTui(platform.env, { url: platform.url, token: person.token });
  await tui.sees(/Sign in[^]*Your account is locked/);
  await tui.press(KEYS.ctrlS);
  await tui.sees(/Email address\s+Please provide/);
  await tui.press('a');
  await tui.sees(/Email address +a\s+Password/);
});

it('signs out: the session ends, its token is forgotten, and the screens are gone', async () => {
  const person = await createUser(platform);
  const { bolt } = await createBolt(person, { site: false });
  const env = { PANEL_CONFIG_DIR: join(platform.folder, 'leaving') };
  await rememberSignIn(env, { url: platform.url, token: person.token });
  const tui = await openTui(env, await findTarget(env));
  await tui.sees(bolt.name);
  await tui.jump('account');
  await tui.sees('o sign out');
  await tui.press('o', 'y');
  await tui.sees('You have signed out.');
  expect(tui.screen()).not.toContain(person.email);
  await expect(person.client.call(authApi.userInfo, {})).rejects.toMatchObject({ status: 401 });
  expect((await findTarget(env)).token).toBeUndefined();

  // A sign-in that was made in the TUI ends in the same way, here from the jump list.
  await tui.press(person.email, KEYS.enter, person.password, KEYS.enter);
  await tui.sees(bolt.name);
  const { client } = await openSession(await findTarget(env));
  await tui.jump('sign-out');
  await tui.press('y');
  await tui.sees('You have signed out.');
  await expect(client.call(authApi.userInfo, {})).rejects.toMatchObject({ status: 401 });
  expect((await findTarget(env)).token).toBeUndefined();
});

it('marks its data as stale while the server is away, and recovers', async () => {
  const { site, tui } = await customerWithSite();
  await platform.server.end('SIGTERM');
  await tui.sees('Stale data.');
  expect(tui.screen()).toContain(site.boltName);
  await platform.serve();
  await tui.loses('Stale data.');
});
