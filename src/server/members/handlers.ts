import { conflict, invalid, notFound } from '../../core/api/errors.ts';
import { membersApi, type Member } from '../../core/api/members.ts';
import { ROLE_LABELS } from '../../core/rules/accounts.ts';
import { DAY } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { checkPermissions } from '../access/authorize.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt } from '../access/scope.ts';
import { countAttempt } from '../auth/rate-limit.ts';
import { contains, pageOf } from '../db/lists.ts';
import { unlessTaken } from '../db/unique.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { linkTo, mailTo } from '../mail/outbox.ts';
import { timestamp } from '../services.ts';
import { findUserByEmail } from '../users/accounts.ts';
import { invitationsTo, selectMembers, siteLimitOf, type MemberRecord } from './queries.ts';
import { endMemberAccess } from './revoke.ts';

const INVITATION_DAYS = 7;
const MOST_MEMBERS = 100;

/** Others' limits must not name the sites that are closed to the caller. */
function knowsSite(caller: Caller, row: MemberRecord, siteId: number): boolean {
  const place = { customerId: row.customer_id, boltId: row.bolt_id, siteId };
  const isOwn =
    caller.kind === 'person' && caller.actsAs.email === (row.email ?? row.invited_email);
  return isOwn || permissionsAt(caller, place).includes('site.read');
}

async function presentMembers(
  call: Call<'caller'>,
  rows: readonly MemberRecord[],
): Promise<Member[]> {
  const { db, caller } = call;
  const sites = await db
    .selectFrom('sites')
    .select(['id', 'title'])
    .where('id', 'in', [0, ...rows.flatMap((row) => siteLimitOf(row) ?? [])])
    .execute();
  return rows.map((row) => ({
    ...row,
    email: row.email ?? row.invited_email ?? '',
    sites:
      siteLimitOf(row) &&
      sites
        .filter(({ id }) => siteLimitOf(row)?.includes(id))
        .map(({ id, title }) => ({ id, title: knowsSite(caller, row, id) ? title : `Site ${id}` })),
    pending: row.user_id === null,
    expired: row.expires_at !== null && row.expires_at <= timestamp(call),
    isYou: caller.kind === 'person' && caller.actsAs.id === row.user_id,
    boltId: row.bolt_id,
    boltName: row.bolt_name,
    permissions: permissionsAt(caller, { customerId: row.customer_id, boltId: row.bolt_id }),
  }));
}

async function getMember({ db, target }: Call<'bolt'>, id: number): Promise<MemberRecord> {
  const member = await selectMembers(db)
    .where('bolt_members.id', '=', id)
    .where('bolt_id', '=', target.id)
    .executeTakeFirst();
  if (!member) throw notFound('User');
  return member;
}

/** As the column holds them: null for all. */
async function sitesNamed(
  { db, target }: Call<'bolt'>,
  names: readonly string[],
): Promise<string | null> {
  if (names.length === 0) return null;
  const sites = await db
    .selectFrom('sites')
    .select(['id', 'title_key'])
    .where('bolt_id', '=', target.id)
    .where('deleted_at', 'is', null)
    .execute();
  const ids = names.map((name) => {
    const site =
      sites.find(({ id }) => `${id}` === name) ?? sites.find(({ title_key }) => title_key === name);
    if (!site) throw invalid({ sites: `This Bolt has no site "${name}".` });
    return site.id;
  });
  return JSON.stringify([...new Set(ids)]);
}

async function mailInvitation(
  call: Call<'bolt'>,
  email: string,
  role: Member['role'],
): Promise<void> {
  const { caller, target, settings } = call;
  const inviter =
    caller.kind === 'person'
      ? `${caller.actsAs.name} (${caller.actsAs.email})`
      : settings.brandName;
  await mailTo(call, email, {
    subject: `You are invited to ${target.name}`,
    paragraphs: [
      `${inviter} invites you to the Bolt ${target.name} as ${ROLE_LABELS[role].toLowerCase()}. Accept within ${INVITATION_DAYS} days:`,
      linkTo(call, webPaths.invitations),
      `If you have no account, first sign up with this address: ${linkTo(call, webPaths.signup)}`,
    ],
  });
}

async function countInvitation(call: Call<'bolt'>): Promise<void> {
  await countAttempt(call, {
    name: `invitations of customer ${call.target.customer_id}`,
    allowed: 100,
    window: DAY,
    counted: 'invitations have been sent',
  });
}

async function takeInvitation(call: Call<'account'>, id: number): Promise<MemberRecord> {
  const invitation = await invitationsTo(call, call.caller.actor.email)
    .where('bolt_members.id', '=', id)
    .executeTakeFirst();
  if (!invitation) throw notFound('Invitation');
  return invitation;
}

// Only the owner and admins of the whole Bolt manage users, and no role that can be given holds more than they do.
export const memberHandlers: Handlers<typeof membersApi> = {
  list(input, call) {
    const query = selectMembers(call.db)
      .where('bolt_id', '=', input.boltId)
      .where(contains(input.q, 'users.name_key', 'users.email', 'invited_email'));
    return pageOf(query.orderBy('bolt_members.id'), input, (rows) => presentMembers(call, rows));
  },

  async invite({ boltId: bolt_id, mail, role, sites = [] }, call) {
    const members = await selectMembers(call.db).where('bolt_id', '=', bolt_id).execute();
    const isOwner = (await findUserByEmail(call.db, mail))?.customer_id === call.target.customer_id;
    if (isOwner || members.some(({ email }) => email === mail))
      throw invalid({ mail: `${mail} has access to this Bolt already.` });
    if (members.length >= MOST_MEMBERS)
      throw conflict(`A Bolt can have at most ${MOST_MEMBERS} users.`);
    const terms = {
      role,
      site_ids: await sitesNamed(call, sites),
      expires_at: timestamp(call, INVITATION_DAYS * DAY),
    };
    await countInvitation(call);
    await call.db
      .insertInto('bolt_members')
      .values({ bolt_id, invited_email: mail, created_at: timestamp(call), ...terms })
      .onConflict((again) => again.columns(['invited_email', 'bolt_id']).doUpdateSet(terms))
      .execute();
    await mailInvitation(call, mail, role);
  },

  async reinvite({ userId }, call) {
    const { invited_email, role } = await getMember(call, userId);
    if (invited_email === null) throw conflict('The invitation has been accepted.');
    await countInvitation(call);
    await call.db
      .updateTable('bolt_members')
      .set({ expires_at: timestamp(call, INVITATION_DAYS * DAY) })
      .where('id', '=', userId)
      .execute();
    await mailInvitation(call, invited_email, role);
  },

  async update({ userId, role, sites }, call) {
    const before = await getMember(call, userId);
    const terms = {
      role: role ?? before.role,
      site_ids: sites ? await sitesNamed(call, sites) : before.site_ids,
    };
    call.meta.pending = await changeForGood(call, async (db) => {
      await db.updateTable('bolt_members').set(terms).where('id', '=', userId).execute();
      return endMemberAccess({ ...call, db }, before, { ...before, ...terms });
    });
    return (await presentMembers(call, [{ ...before, ...terms }]))[0] as Member;
  },

  async remove({ userId, boltId }, call) {
    const member = await getMember(call, userId);
    const [shown] = await presentMembers(call, [member]);
    if (!shown?.isYou) checkPermissions(shown?.permissions ?? [], ['member.manage']);
    call.meta.pending = await changeForGood(call, async (db) => {
      await db.deleteFrom('bolt_members').where('id', '=', userId).execute();
      await db
        .deleteFrom('credentials')
        .where('user_id', '=', member.user_id ?? 0)
        .where('bolt_id', '=', boltId)
        .execute();
      return endMemberAccess({ ...call, db }, member);
    });
  },

  invitations(input, call) {
    const query = invitationsTo(call, call.caller.actsAs.email).where(
      contains(input.q, 'bolts.name_key'),
    );

    return pageOf(query.orderBy('bolt_members.id'), input, (rows) => presentMembers(call, rows));
  },

  async accept({ invitationId }, call) {
    await takeInvitation(call, invitationId);
    const joined = { user_id: call.caller.actor.id, invited_email: null, expires_at: null };
    await unlessTaken(
      call.db.updateTable('bolt_members').set(joined).where('id', '=', invitationId).execute(),
      {
        invitationId: 'You are a user of this Bolt already.',
      },
    );
  },

  async decline({ invitationId }, call) {
    await takeInvitation(call, invitationId);
    await call.db
      .deleteFrom('bolt_members')
      .where('id', '=', invitationId)
      .where('user_id', 'is', null)
      .execute();
  },
};
