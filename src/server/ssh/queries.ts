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
    .select('users.role');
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
      'ssh_keys.line',
      'ssh_keys.comment',
      'users.name',
      'users.role',
      'sites.bolt_id',
      'bolts.customer_id',
    ]);
}

export type KeyRecord = Awaited<ReturnType<ReturnType<typeof selectKeys>['execute']>>[number];
export type GrantRecord = Awaited<ReturnType<ReturnType<typeof selectGrants>['execute']>>[number];

export async function deriveSshSpec(db: Db, site: SiteRecord): Promise<SiteSpec['ssh']> {
  const own = await selectKeys(db).where('site_id', '=', site.id).orderBy('ssh_keys.id').execute();
  const granted = await selectGrants(db)
    .where('ssh_grants.site_id', '=', site.id)
    .orderBy('ssh_grants.id')
    .execute();
  return {
    access: site.ssh_access,
    passwordHash: site.ssh_password_hash ?? undefined,
    keys: [
      ...own.map(({ line }) => ({ line })),
      ...granted.map(({ line, expires_at }) => ({ line, expiresAt: expires_at ?? undefined })),
    ],
  };
}
