import { createHash } from 'node:crypto';
import type { SiteSpec } from '../../host/specs.ts';
import type { Db } from '../db/schema.ts';
import type { SiteRecord } from '../sites/queries.ts';

export function fingerprintOf(line: string): string {
  const digest = createHash('sha256').update(line.split(' ')[1] ?? '', 'base64');
  return `SHA256:${digest.digest('base64').replace(/=+$/, '')}`;
}

export function selectKeys(db: Db) {
  return db
    .selectFrom('ssh_keys')
    .leftJoin('users', 'users.id', 'ssh_keys.user_id')
    .selectAll('ssh_keys')
    .select(['users.role', 'users.email']);
}

export function selectGrants(db: Db) {
  return db
    .selectFrom('ssh_grants')
    .innerJoin('ssh_keys', 'ssh_keys.id', 'ssh_grants.key_id')
    .innerJoin('users', 'users.id', 'ssh_keys.user_id')
    .innerJoin('sites', 'sites.id', 'ssh_grants.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .selectAll('ssh_grants')
    .select([
      'ssh_keys.user_id',
      'ssh_keys.line',
      'ssh_keys.comment',
      'users.name',
      'users.role',
      'sites.title as site_title',
      'sites.bolt_id',
      'bolts.customer_id',
    ]);
}

export type KeyRecord = Awaited<ReturnType<ReturnType<typeof selectKeys>['execute']>>[number];
export type GrantRecord = Awaited<ReturnType<ReturnType<typeof selectGrants>['execute']>>[number];

export async function deriveSshSpec(db: Db, site: SiteRecord): Promise<SiteSpec['ssh']> {
  // A user who is locked down is shut out of other customers' sites too.
  const locked = await db
    .selectFrom('bolt_members')
    .innerJoin('users', 'users.id', 'bolt_members.user_id')
    .innerJoin('lockdowns', 'lockdowns.customer_id', 'users.customer_id')
    .select('users.id')
    .where('bolt_id', '=', site.bolt_id)
    .execute();
  const isFree = (userId: number | null): boolean => !locked.some(({ id }) => id === userId);
  const own = await selectKeys(db).where('site_id', '=', site.id).orderBy('ssh_keys.id').execute();
  const granted = await selectGrants(db)
    .where('ssh_grants.site_id', '=', site.id)
    .orderBy('ssh_grants.id')
    .execute();
  return {
    access: site.ssh_access,
    passwordHash: (isFree(site.ssh_password_by) && site.ssh_password_hash) || undefined,
    keys: [
      ...own.filter(({ added_by }) => isFree(added_by)).map(({ line }) => ({ line })),
      ...granted
        .filter(({ user_id }) => isFree(user_id))
        .map(({ line, expires_at }) => ({ line, expiresAt: expires_at ?? undefined })),
    ],
  };
}
