import type { Token } from '../../core/api/tokens.ts';
import type { Db, RowOf } from '../db/schema.ts';

type TokenRow = RowOf<'credentials'> & { bolt_name: string | null; site_title: string | null };

export function selectTokens(db: Db, userId: number) {
  return db
    .selectFrom('credentials')
    .leftJoin('bolts', 'bolts.id', 'credentials.bolt_id')
    .leftJoin('sites', 'sites.id', 'credentials.site_id')
    .selectAll('credentials')
    .select(['bolts.name as bolt_name', 'sites.title as site_title'])
    .where('kind', '=', 'token')
    .where('user_id', '=', userId);
}

function limitOf(row: TokenRow): string | null {
  if (row.site_id !== null) return `site ${row.site_title ?? '(deleted)'}`;
  return row.bolt_id === null ? null : `Bolt ${row.bolt_name ?? '(deleted)'}`;
}

export function presentToken(row: TokenRow): Token {
  return {
    id: row.id,
    name: row.name,
    readOnly: row.read_only === 1,
    boltId: row.bolt_id,
    siteId: row.site_id,
    limitedTo: limitOf(row),
    createdAt: row.created_at,
    expiresAt: row.expires_at,
    lastUsedAt: row.last_used_at,
  };
}
