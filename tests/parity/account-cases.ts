import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import {
  codeOf,
  joinBolt,
  mailsTo,
  newcomer,
  pictureFile,
  PNG,
  turnOnMfa,
} from '../support/accounts.ts';
import { button } from '../support/browser.ts';
import { createUser, PASSWORD, signIn, unique } from '../support/people.ts';
import { becomes, boltScene, goes } from './scenes.ts';

async function own(platform, path, ownPage, prepare) {
  const person = await createUser(platform);
  const made = await prepare?.(person);
  const shown = () => person.client.call(api.account.show, {});
  return {
    person,
    made,
    row: await shown(),
    place: 'account',
    path,
    ownPage,
    shown,
    values: { password: PASSWORD },
  };
}

async function boltThat(platform, input, place) {
  const scene = await boltScene(platform);
  const row = await scene.person.client.call(api.bolts.delete, { boltId: scene.row.id, ...input });
  return { ...scene, row, place, path: webPaths[place] };
}

async function memberScene(platform, isPending) {
  const { person, row: bolt } = await boltScene(platform);
  const call = (op, input) => person.client.call(op, { boltId: bolt.id, ...input });
  const invited = await createUser(platform);
  await (isPending
    ? call(api.members.invite, { mail: invited.email })
    : joinBolt(platform, person, bolt.id, {}, invited));
  const shown = async () => (await call(api.members.list)).rows;
  const scene = {
    person,
    invited,
    shown,
    place: 'bolts',
    site: { title: bolt.name },
    key: 'U',
    path: webPaths.members(bolt.id),
  };
  return { ...scene, bolt, row: (await shown())[0] };
}

async function invitationScene(platform) {
  const { invited, shown } = await memberScene(platform, true);
  const [row] = (await invited.client.call(api.members.invitations, {})).rows;
  return { person: invited, row, shown, place: 'invitations', path: webPaths.invitations };
}

async function transferScene(platform, actor, status) {
  const [{ person: sender, row: bolt }, recipient] = [
    await boltScene(platform),
    await createUser(platform),
  ];
  await sender.client.call(api.transfers.request, { boltId: bolt.id, email: recipient.email });
  const person = { sender, recipient }[actor];
  const shown = async () => (await person.client.call(api.transfers.list, {})).rows[0];
  return becomes(
    { person, row: await shown(), shown, place: 'transfers', path: webPaths.invitations },
    { status },
  );
}

async function handing(platform, status, person) {
  const [scene, { email }] = [await boltScene(platform), await createUser(platform)];
  const shown = () => platform.admin.client.call(api.transfers.status, { boltId: scene.row.id });
  const path = webPaths.boltsOf(scene.row.customerId);
  return becomes(
    { ...scene, ...(person && { person, path }), values: { email }, shown },
    { status, toEmail: email },
  );
}

export const ACCOUNT_CASES = {
  'account.edit': async (platform) =>
    becomes(await own(platform, webPaths.account, 'form'), { name: 'Example Person' }),
  async 'account.changeEmail'(platform) {
    const [scene, email] = [
      await own(platform, webPaths.account, true),
      `${unique('new')}@example.com`,
    ];
    return becomes(
      { ...scene, values: { email, password: PASSWORD }, shown: () => mailsTo(platform, email) },
      [{ subject: 'Confirm your new email address' }],
    );
  },
  'account.setPicture': async (platform) =>
    becomes(
      {
        ...(await own(platform, webPaths.account, true)),
        values: { picture: pictureFile(platform.folder) },
      },
      { picture: expect.any(String) },
    ),
  'account.removePicture': async (platform) =>
    becomes(
      await own(platform, webPaths.account, true, ({ client }) =>
        client.call(api.account.setPicture, {}, { body: [PNG] }),
      ),
      { picture: null },
    ),
  async 'account.editDetails'(platform) {
    const scene = await own(platform, webPaths.account, 'form');
    const shown = () => scene.person.client.call(api.account.customer, {});
    return becomes({ ...scene, row: await shown(), shown, ownKey: 'd' }, { name: 'Example Ltd' });
  },
  async 'account.changePassword'(platform) {
    const scene = await own(platform, webPaths.security, true);
    return {
      ...scene,
      check: () => signIn(platform.url, { ...scene.person, password: 'a new long password' }),
    };
  },
  'account.startMfa': async (platform) =>
    becomes(await own(platform, webPaths.security, true), { mfaPending: true }),
  async 'account.confirmMfa'(platform) {
    const scene = await own(platform, webPaths.security, 'form', ({ client }) =>
      client.call(api.account.startMfa, { password: PASSWORD }),
    );
    return becomes({ ...scene, values: { otp: codeOf(scene.made.secret, 1) } }, { mfa: 'on' });
  },
  async 'account.newRecoveryCodes'(platform) {
    const scene = await own(platform, webPaths.security, true, turnOnMfa);
    return becomes(
      { ...scene, shown: async () => (await mailsTo(platform, scene.person.email))[0] },
      { subject: 'You have new recovery codes' },
    );
  },
  'account.disableMfa': async (platform) =>
    becomes(await own(platform, webPaths.security, true, turnOnMfa), { mfa: 'off' }),
  async 'account.revokeSession'(platform) {
    const person = await createUser(platform);
    const other = await fetch(`${platform.url}/v1/auth/login`, {
      method: 'POST',
      headers: { 'user-agent': 'Firefox/1' },
      body: JSON.stringify({ username: person.email, password: PASSWORD }),
    });
    expect(other.status).toBe(200);
    const shown = async () => (await person.client.call(api.account.sessions, {})).rows;
    return becomes(
      { person, row: (await shown())[0], shown, place: 'sessions', path: webPaths.security },
      [{ isCurrent: true }],
    );
  },
  async 'account.delete'(platform) {
    const scene = await own(platform, webPaths.deleteAccount, 'form');
    return { ...scene, check: () => expect(scene.shown()).rejects.toMatchObject({ status: 401 }) };
  },

  'bolts.delete': async (platform) => becomes(await boltScene(platform), { status: 'archived' }),
  'bolts.scheduleDeletion': async (platform) =>
    becomes(await boltScene(platform), { status: 'online', deleteAt: expect.any(String) }),
  'bolts.keep': async (platform) =>
    becomes(await boltThat(platform, {}, 'bolts'), { deleteAt: null }),
  'bolts.restore': async (platform) =>
    becomes(await boltThat(platform, { cancelImmediately: true }, 'archive'), { status: 'online' }),
  'bolts.erase': async (platform) =>
    goes(await boltThat(platform, { cancelImmediately: true }, 'archive')),

  async 'members.invite'(platform) {
    const { bolt, ...scene } = await memberScene(platform, true);
    return becomes({ ...scene, row: bolt, creates: true }, [
      {},
      { email: 'colleague@example.com', role: 'technical', pending: true },
    ]);
  },
  async 'members.edit'(platform) {
    const scene = await memberScene(platform);
    const onWeb = async (page) => {
      await button(page, `Actions for ${scene.row.email}`).click();
      await page.getByRole('menuitem', { name: 'Edit user' }).click();
      await page.getByRole('checkbox', { name: 'All sites', checked: true }).waitFor();
      await page.getByRole('radio', { name: /^Billing/ }).check();
      await button(page, 'Edit user').click();
    };
    return becomes({ ...scene, onWeb }, [{ role: 'billing', sites: null }]);
  },
  async 'members.reinvite'(platform) {
    const scene = await memberScene(platform, true);
    return becomes({ ...scene, shown: () => mailsTo(platform, scene.row.email) }, { length: 2 });
  },
  'members.cancel': async (platform) => becomes(await memberScene(platform, true), []),
  'members.remove': async (platform) => becomes(await memberScene(platform), []),
  'members.accept': async (platform) =>
    becomes(await invitationScene(platform), [{ pending: false }]),
  'members.decline': async (platform) => becomes(await invitationScene(platform), []),

  'transfers.request': (platform) => handing(platform, 'pending'),
  'transfers.instant': (platform) => handing(platform, 'accepted', platform.admin),
  'transfers.accept': (platform) => transferScene(platform, 'recipient', 'accepted'),
  'transfers.decline': (platform) => transferScene(platform, 'recipient', 'declined'),
  'transfers.cancel': (platform) => transferScene(platform, 'sender', 'cancelled'),

  async 'users.verify'(platform) {
    const { user } = await newcomer(platform, { lastname: unique('Newcomer') });
    const shown = () => platform.admin.client.call(api.users.show, { userId: user.user_id });
    const path = `${webPaths.customers}?q=${user.account_email}`;
    return becomes(
      { person: platform.admin, row: await shown(), shown, place: 'customers', path },
      { signupState: 'signup_complete' },
    );
  },
};
