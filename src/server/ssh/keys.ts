import { sql } from 'kysely';
import { forbidden, invalid, notFound } from '../../core/api/errors.ts';
import type { ListInput } from '../../core/api/inputs.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import type { sshApi, SshKey } from '../../core/api/ssh.ts';
import type { Permission } from '../../core/rules/permissions.ts';
import { checkPermissions, reach } from '../access/authorize.ts';
import { isActingForAnother, userIdOf, type Caller } from '../access/caller.ts';
import { contains, pageOf } from '../db/lists.ts';
import { unlessTaken } from '../db/unique.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import type { SiteRecord } from '../sites/queries.ts';
import { STAFF_ROLES } from '../users/list.ts';
import { fingerprintOf, selectKeys, type KeyRecord } from './queries.ts';

type Input<Name extends keyof typeof sshApi> = ParsedInputOf<(typeof sshApi)[Name]>;

export function kindOf({ role }: Pick<KeyRecord, 'role'>): SshKey['type'] {
  return role === null ? 'vhost' : role === 'customer' ? 'customer' : 'staff';
}

function present(row: KeyRecord): SshKey {
  const { id, comment, line } = row;
  return {
    id,
    comment,
    sshkey: line,
    keyType: row.key_type,
    keyLength: row.bits,
    fingerprint: fingerprintOf(line),
    type: kindOf(row),
    enabled: true,
    owner: row.email,
    environment_id: row.site_id,
    createdAt: row.created_at,
  };
}

/** Whose own keys a caller has to do with. A limited token or a site key has none. */
export function keyOwner(caller: Caller): number | undefined {
  return caller.kind === 'person' && caller.scope.boltId === null ? caller.actsAs.id : undefined;
}

async function requireAtSite(
  { db, caller }: Call<'caller'>,
  siteId: number,
  permission: Permission,
): Promise<SiteRecord> {
  const { target, permissions } = await reach.site(db, caller, siteId);
  checkPermissions(permissions, [permission]);
  return target;
}

async function reachKey(
  call: Call<'caller'>,
  keyId: number,
  permission: Permission,
): Promise<KeyRecord> {
  const { db, caller } = call;
  const key = await selectKeys(db).where('ssh_keys.id', '=', keyId).executeTakeFirst();
  const isStaff = caller.kind === 'person' && caller.staffPowers && keyOwner(caller) !== undefined;
  if (key?.site_id) await requireAtSite(call, key.site_id, permission);
  else if (!key || (key.user_id !== keyOwner(caller) && !isStaff)) throw notFound('Key');
  const isColleagues = key.user_id !== keyOwner(caller) && kindOf(key) === 'staff';
  if (isColleagues && caller.kind === 'person' && caller.actor.role !== 'admin')
    throw forbidden("Only admins manage other staff's keys.");
  return key;
}

export async function listKeys(
  input: Input<'listKeys'>,
  call: Call<'caller'>,
): Promise<Page<SshKey>> {
  const siteId = input.siteId ?? input.environmentId;
  if (siteId) await requireAtSite(call, siteId, 'site.logs');
  const keys = selectKeys(call.db)
    .where(contains(input.q, sql`lower(comment)`))
    .orderBy('ssh_keys.id');
  const query = siteId
    ? keys.where('site_id', '=', siteId)
    : keys.where('user_id', '=', keyOwner(call.caller) ?? 0);
  return pageOf(query, input, (rows) => rows.map(present));
}

export async function showKey({ keyId }: Input<'showKey'>, call: Call<'caller'>): Promise<SshKey> {
  return present(await reachKey(call, keyId, 'site.logs'));
}

export function listStaffKeys(input: ListInput, { db }: Services): Promise<Page<SshKey>> {
  const query = selectKeys(db)
    .where('role', 'in', STAFF_ROLES)
    .where(contains(input.q, sql`lower(comment)`, 'email', 'name_key'));
  return pageOf(query.orderBy('ssh_keys.id'), input, (rows) => rows.map(present));
}

export async function addStaffKey(
  input: Input<'addStaffKey'>,
  call: Call<'admin'>,
): Promise<SshKey> {
  const staff = call.db.selectFrom('users').select('id').where('role', 'in', STAFF_ROLES);
  if (!(await staff.where('id', '=', input.userId).executeTakeFirst()))
    throw invalid({ userId: 'Choose a staff member.' });
  return insertKey(call, input, { user_id: input.userId });
}

export async function addKey(input: Input<'addKey'>, call: Call<'caller'>): Promise<SshKey> {
  const site_id = input.siteId ?? input.environment_id;
  const user_id = site_id ? undefined : keyOwner(call.caller);
  if (site_id) refuseIfDeleted(await requireAtSite(call, site_id, 'ssh.manage'));
  else if (!user_id || isActingForAnother(call.caller))
    throw forbidden('Only people themselves can add a key of their own.');
  return insertKey(call, input, { site_id, user_id });
}

async function insertKey(
  call: Call<'caller'>,
  { sshkey, comment }: Pick<Input<'addKey'>, 'sshkey' | 'comment'>,
  { site_id, user_id }: { site_id?: number; user_id?: number },
): Promise<SshKey> {
  const { line, type: key_type, bits } = sshkey;
  const row = {
    site_id,
    user_id,
    line,
    key_type,
    bits,
    added_by: userIdOf(call.caller),
    comment: comment || sshkey.comment || fingerprintOf(line),
    created_at: timestamp(call),
  };
  let keyId = 0;
  call.meta.pending = await changeForGood(call, async (db) => {
    const insertion = db
      .insertInto('ssh_keys')
      .values(row)
      .returning('id')
      .executeTakeFirstOrThrow();
    keyId = (await unlessTaken(insertion, { sshkey: 'This key has been added already.' })).id;
    return site_id ? [site_id] : [];
  });
  return present(
    await selectKeys(call.db).where('ssh_keys.id', '=', keyId).executeTakeFirstOrThrow(),
  );
}

export async function deleteKey(
  { keyId }: Input<'deleteKey'>,
  call: Call<'caller'>,
): Promise<void> {
  const { site_id } = await reachKey(call, keyId, 'ssh.manage');
  call.meta.pending = await changeForGood(call, async (db) => {
    const grants = await db
      .deleteFrom('ssh_grants')
      .where('key_id', '=', keyId)
      .returning('site_id')
      .execute();
    await db.deleteFrom('ssh_keys').where('id', '=', keyId).execute();
    return site_id ? [site_id] : grants.map((grant) => grant.site_id);
  });
}
