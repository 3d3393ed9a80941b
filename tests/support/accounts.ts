import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOTP } from 'otpauth';
import { api } from '../../src/core/api/registry.ts';
import { guestClient } from '../../src/terminal/session.ts';
import { createUser, PASSWORD, signIn, unique } from './people.ts';

export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

export function pictureFile(folder) {
  writeFileSync(join(folder, 'me.png'), PNG);
  return join(folder, 'me.png');
}

/** What an authenticator app shows, `ahead` steps of 30 seconds from now. */
export function codeOf(secret, ahead = 0) {
  return new TOTP({ secret }).generate({ timestamp: Date.now() + ahead * 30_000 });
}

export async function turnOnMfa({ client }) {
  const { secret } = await client.call(api.account.startMfa, { password: PASSWORD });
  return { secret, ...(await client.call(api.account.confirmMfa, { otp: codeOf(secret) })) };
}

/** The outbox's mail to an address, newest first. */
export async function mailsTo({ admin }, address) {
  return (await admin.client.call(api.mail.list, { q: address })).rows.filter(
    ({ recipient }) => recipient === address,
  );
}

export async function lastToken(server, address) {
  return /token=(\w+)/.exec((await mailsTo(server, address))[0].body)[1];
}

export function applicant(more) {
  const passwords = { password: PASSWORD, password_confirmation: PASSWORD };
  return {
    email: `${unique('new')}@example.com`,
    firstname: 'Test',
    lastname: 'Person',
    country: 'NO',
    tos: true,
    ...passwords,
    ...more,
  };
}

/** Someone who has followed the mailed link, and is at the wizard's first step. */
export async function newcomer(server, more) {
  const person = applicant(more);
  await guestClient(server.url).call(api.signup.signUp, person);
  await guestClient(server.url).call(api.signup.verifyEmail, {
    token: await lastToken(server, person.email),
  });
  return signIn(server.url, person);
}

/** Invites a person, or a new user, who accepts. Gives the person with the membership as `member`. */
export async function joinBolt(server, owner, boltId, terms = {}, person = undefined) {
  person ??= await createUser(server);
  await owner.client.call(api.members.invite, { boltId, mail: person.email, ...terms });
  const [member] = (await person.client.call(api.members.invitations, {})).rows;
  await person.client.call(api.members.accept, { invitationId: member.id });
  return { ...person, member };
}
