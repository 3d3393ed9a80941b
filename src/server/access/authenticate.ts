import { sql, type RawBuilder } from 'kysely';
import { ApiError, forbidden, notFound } from '../../core/api/errors.ts';
import { id } from '../../core/api/inputs.ts';
import { hasStaffRights } from '../../core/rules/roles.ts';
import { findCredential } from '../auth/credentials.ts';
import { blockingInvoices } from '../billing/books.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { lockTypeOf } from '../lockdowns/locked.ts';
import { siteLimitOf } from '../members/queries.ts';
import { tokenHash } from '../secrets.ts';
import type { Services } from '../services.ts';
import type { Caller, Person } from './caller.ts';

const STAFF_ONLY = 'This is for staff only.';

async function membershipsOf(
  db: Db,
  user: RowOf<'users'>,
  ownersUnpaid: RawBuilder<unknown> = sql`0`,
): Promise<Pick<Person, 'memberships' | 'frozenBolts'>> {
  const rows = await db
    .selectFrom('bolt_members')
    .innerJoin('bolts', 'bolts.id', 'bolt_members.bolt_id')
    .selectAll('bolt_members')
    .select(lockTypeOf('bolts.customer_id').as('lock_type'))
    .select(ownersUnpaid.as('unpaid'))
    .where('user_id', '=', user.id)
    .execute();
  const memberships = rows.map(({ bolt_id, role, site_ids, lock_type }) => ({
    boltId: bolt_id,
    lockedOut: lock_type !== null,
    role,
    siteIds: siteLimitOf({ site_ids }),
  }));
  return { memberships, frozenBolts: frozenAmong(rows) };
}

function frozenAmong(rows: readonly { bolt_id: number; unpaid: unknown }[]): number[] {
  return rows.filter(({ unpaid }) => Number(unpaid) > 0).map(({ bolt_id }) => bolt_id);
}

async function siteKeyCaller(services: Services, secret: string): Promise<Caller | undefined> {
  const site = await services.db
    .selectFrom('sites')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .select(['sites.id', 'bolt_id', lockTypeOf('bolts.customer_id').as('lock_type')])
    .select(blockingInvoices(services, 'bolts.customer_id').as('unpaid'))
    .where('api_key_hash', '=', tokenHash(secret))
    .where('sites.deleted_at', 'is', null)
    .executeTakeFirst();
  return (
    site && {
      kind: 'site-key',
      frozenBolts: frozenAmong([site]),
      locked: site.lock_type !== null,
      scope: { readOnly: false, boltId: site.bolt_id, siteId: site.id },
    }
  );
}

async function personCaller(services: Services, secret: string): Promise<Person | undefined> {
  const { db } = services;
  const credential = await findCredential(services, secret);
  if (!credential) return undefined;
  const users = db
    .selectFrom('users')
    .selectAll()
    .select(lockTypeOf('users.customer_id').as('lock_type'))
    .select(blockingInvoices(services, 'users.customer_id').as('unpaid'));
  const actor = await users.where('id', '=', credential.user_id).executeTakeFirstOrThrow();
  const { read_only, bolt_id, site_id } = credential;
  return {
    kind: 'person',
    actor,
    actsAs: actor,
    ...(await membershipsOf(db, actor, blockingInvoices(services, 'bolts.customer_id'))),
    staffPowers: false,
    unpaidInvoices: Number(actor.unpaid),
    locked: actor.lock_type !== null,
    credential,
    scope: { readOnly: read_only === 1, boltId: bolt_id, siteId: site_id },
  };
}

export async function authenticate(services: Services, secret?: string): Promise<Caller> {
  const caller =
    secret && ((await personCaller(services, secret)) ?? (await siteKeyCaller(services, secret)));
  if (caller) return caller;
  const reason = secret ? 'The session or token has expired or was revoked.' : 'Sign in first.';
  throw new ApiError(401, reason);
}

/** What a caller becomes under `admin/`: staff with their powers, or standing in for a customer. */
export async function underAdminPrefix(
  db: Db,
  caller: Caller,
  actingFor?: string,
): Promise<Person> {
  if (caller.kind !== 'person' || !hasStaffRights(caller.actor.role)) throw forbidden(STAFF_ONLY);
  if (actingFor === undefined) return { ...caller, staffPowers: true, frozenBolts: [] };
  const customer = await db
    .selectFrom('users')
    .selectAll()
    .where('customer_id', '=', id.safeParse(actingFor).data ?? 0)
    .where('role', '=', 'customer')
    .executeTakeFirst();
  if (!customer) throw notFound('Customer');
  return { ...caller, actsAs: customer, ...(await membershipsOf(db, customer)) };
}
