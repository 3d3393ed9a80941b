import { sql } from 'kysely';
import { ALERT_KINDS, type AlertKind } from '../../core/api/alerts.ts';
import { authApi } from '../../core/api/auth.ts';
import type { CloudOverview, Shield } from '../../core/api/cloud.ts';
import { DAY } from '../../core/rules/dates.ts';
import { isInForce } from '../blocks/spec.ts';
import { isExpiring } from '../certificates/queries.ts';
import { countRows } from '../db/lists.ts';
import { timestamp, type Services } from '../services.ts';
import { selectGrants, selectKeys } from '../ssh/queries.ts';
import { STAFF_ROLES } from '../users/list.ts';

export async function countOverview(services: Services): Promise<CloudOverview> {
  const { db } = services;
  const open = await db
    .selectFrom('alerts')
    .select(['kind', sql`count(*)`.as('count')])
    .where('resolved_at', 'is', null)
    .groupBy('kind')
    .execute();
  const ofKind = (kind: AlertKind): number =>
    Number(open.find((row) => row.kind === kind)?.count ?? 0);
  return {
    id: 1,
    customers: await countRows(db.selectFrom('users').where('role', '=', 'customer')),
    bolts: await countRows(db.selectFrom('bolts').where('deleted_at', 'is', null)),
    sites: await countRows(db.selectFrom('sites').where('deleted_at', 'is', null)),
    servers: await countRows(db.selectFrom('servers')),
    expiringCertificates: await countRows(
      db.selectFrom('certificates').where(isExpiring(services)),
    ),
    alerts: Object.fromEntries(
      ALERT_KINDS.map((kind) => [kind, ofKind(kind)]),
    ) as CloudOverview['alerts'],
  };
}

export async function countShield(services: Services): Promise<Shield> {
  const { db } = services;
  const blocks = db.selectFrom('edge_blocks').where(isInForce(services));
  const sites = db.selectFrom('sites').where('deleted_at', 'is', null);
  return {
    id: 1,
    lockdowns: await countRows(db.selectFrom('lockdowns')),
    disabledSites: await countRows(sites.where('disabled_reason', 'is not', null)),
    ipBlocks: await countRows(blocks.where('kind', '=', 'ip')),
    userAgentBlocks: await countRows(blocks.where('kind', '=', 'agent')),
    supportGrants: await countRows(
      selectGrants(db).where('role', 'in', STAFF_ROLES).where(isInForce(services)),
    ),
    staffKeys: await countRows(selectKeys(db).where('role', 'in', STAFF_ROLES)),
    staffWithoutMfa: await countRows(
      db.selectFrom('users').where('role', 'in', STAFF_ROLES).where('totp_secret', 'is', null),
    ),
    failedSignIns: await countRows(
      db
        .selectFrom('audit_entries')
        .where('operation', '=', authApi.login.id)
        .where('created_at', '>', timestamp(services, -DAY))
        .where('status', '=', 401),
    ),
  };
}
