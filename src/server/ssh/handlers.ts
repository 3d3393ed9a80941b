import { hash } from 'bcryptjs';
import { sql } from 'kysely';
import { conflict, invalid, notFound } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import type { Site } from '../../core/api/sites.ts';
import type { sshApi, SshGrant } from '../../core/api/ssh.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { userIdOf } from '../access/caller.ts';
import { permissionsAt, placeOfSitePart, visibleTo } from '../access/scope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { randomPassword } from '../secrets.ts';
import { timestamp } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { SITE_PLACE } from '../sites/queries.ts';
import { STAFF_ROLES } from '../users/list.ts';
import {
  addKey,
  addStaffKey,
  deleteKey,
  keyOwner,
  kindOf,
  listKeys,
  listStaffKeys,
  showKey,
} from './keys.ts';
import { fingerprintOf, selectGrants, selectKeys, type GrantRecord } from './queries.ts';

/** The password is random and long, so the hash need not be slow. */
const BCRYPT_COST = 6;

function present(call: Call<'caller'>, row: GrantRecord): SshGrant {
  const { id, comment, expires_at } = row;
  const enabled = expires_at === null || expires_at > timestamp(call);
  return {
    ...{ id, comment, expires_at, enabled },
    sshkey_id: row.key_id,
    customer: row.name,
    fingerprint: fingerprintOf(row.line),
    type: kindOf(row),
    status: enabled ? 'active' : 'expired',
    reason: row.reason,
    environmentId: row.site_id,
    environmentTitle: row.site_title,
    createdAt: row.created_at,
    permissions: permissionsAt(call.caller, placeOfSitePart(row)),
  };
}

function listGrants(
  input: ParsedInputOf<typeof sshApi.listGrants>,
  call: Call<'caller'>,
): Promise<Page<SshGrant>> {
  let query = selectGrants(call.db)
    .where(visibleTo(call.caller, 'site.logs', SITE_PLACE))
    .where(
      contains(
        input.q,
        sql`lower(comment)`,
        'users.name_key',
        'sites.title_key',
        sql`lower(reason)`,
      ),
    );
  if (input.type)
    query = query.where('role', input.type === 'staff' ? 'in' : 'not in', STAFF_ROLES);
  if (input.siteId) query = query.where('ssh_grants.site_id', '=', input.siteId);
  return pageOf(query.orderBy('ssh_grants.id'), input, (rows) =>
    rows.map((row) => present(call, row)),
  );
}

async function change(call: Call<'site'>, write: (db: Db) => Promise<unknown>): Promise<void> {
  refuseIfDeleted(call.target);
  call.meta.pending = await changeForGood(call, (db) => write(db).then(() => [call.target.id]));
}

function updateSite(call: Call<'site'>, values: Partial<RowOf<'sites'>>): Promise<void> {
  return change(call, (db) =>
    db.updateTable('sites').set(values).where('id', '=', call.target.id).execute(),
  );
}

/** `ssh` and `sftp` are one switch: SFTP is a program that runs over SSH. */
export async function setSshAccess(
  call: Call<'site'>,
  { sshAccess, ssh, sftp }: { sshAccess?: Site['sshAccess']; ssh?: boolean; sftp?: boolean },
): Promise<void> {
  const isOn = ssh ?? sftp;
  const whenOn = call.target.ssh_access === 'none' ? 'password_and_keys' : call.target.ssh_access;
  if (sshAccess !== undefined || isOn !== undefined)
    await updateSite(call, { ssh_access: sshAccess ?? (isOn ? whenOn : 'none') });
}

function checkSupportGrant({ caller, target }: Call<'site'>, reason: string | undefined): void {
  if (caller.kind !== 'person' || !caller.staffPowers) return;
  if (caller.actor.customer_id === target.customer_id) return;
  if (!reason) throw invalid({ reason: "Give the reason for access to a customer's site." });
  if (target.lock_type) throw conflict('A lockdown closes SSH to staff too. Use `panel exec`.');
  if (target.ssh_access === 'none') throw conflict('SSH is off for this site, so no key opens it.');
}

export const sshHandlers: Handlers<typeof sshApi> = {
  ...{
    listKeys,
    showKey,
    addKey,
    deleteKey,
    listStaffKeys,
    addStaffKey,
    listGrants,
    listGrantsInSite: listGrants,
  },

  async grant({ siteId: site_id, sshkey_id: key_id, expiration, reason }, call) {
    const own = selectKeys(call.db)
      .where('ssh_keys.id', '=', key_id)
      .where('user_id', '=', keyOwner(call.caller) ?? 0);
    if (!(await own.executeTakeFirst()))
      throw invalid({ sshkey_id: 'Choose one of your own SSH keys.' });
    checkSupportGrant(call, reason);
    const expiry = {
      reason: reason ?? null,
      expires_at: expiration ? timestamp(call, expiration * SECOND) : null,
    };
    await change(call, (db) =>
      db
        .insertInto('ssh_grants')
        .values({ site_id, key_id, created_at: timestamp(call), ...expiry })
        .onConflict((same) => same.columns(['site_id', 'key_id']).doUpdateSet(expiry))
        .execute(),
    );
    return present(
      call,
      await selectGrants(call.db)
        .where('ssh_grants.site_id', '=', site_id)
        .where('key_id', '=', key_id)
        .executeTakeFirstOrThrow(),
    );
  },

  revoke: ({ siteId, grantId }, call) =>
    change(call, async (db) => {
      const gone = await db
        .deleteFrom('ssh_grants')
        .where('id', '=', grantId)
        .where('site_id', '=', siteId)
        .returning('id')
        .execute();
      if (gone.length === 0) throw notFound('Grant');
    }),

  async resetPassword(_input, call) {
    const password = randomPassword();
    await updateSite(call, {
      ssh_password_hash: await hash(password, BCRYPT_COST),
      ssh_password_by: userIdOf(call.caller),
    });
    return { username: call.target.internal_name, password };
  },
};
