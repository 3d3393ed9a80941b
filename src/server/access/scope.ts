import { sql, type Expression, type SqlBool } from 'kysely';
import { ApiError } from '../../core/api/errors.ts';
import { OWNER_LOCKED } from '../../core/client/error-text.ts';
import {
  permissionsOf,
  rolesWith,
  type Permission,
  type Standing,
} from '../../core/rules/permissions.ts';
import { lockedError } from '../lockdowns/locked.ts';
import { hasStaffPowers, type Caller, type Person } from './caller.ts';

/** Where a record stands. Without a site it is the Bolt itself, or something of the whole Bolt. */
export interface Place {
  readonly customerId: number;
  readonly boltId: number;
  readonly siteId?: number | null;
}

/** Where something of one site stands. */
export function placeOfSitePart(part: {
  customer_id: number;
  bolt_id: number;
  site_id: number;
}): Place {
  return { customerId: part.customer_id, boltId: part.bolt_id, siteId: part.site_id };
}

function standingOf(person: Person, { customerId, boltId, siteId }: Place): Standing | undefined {
  if (person.staffPowers) return { role: 'staff' };
  if (person.actsAs.customer_id === customerId) return { role: 'owner' };
  const member = person.memberships.find((membership) => membership.boltId === boltId);
  if (!member || (siteId !== undefined && member.siteIds?.includes(siteId ?? 0) === false)) {
    return undefined;
  }
  return { role: member.role, someSitesOnly: member.siteIds !== null, lockedOut: member.lockedOut };
}

/** A member still sees such a Bolt in lists, and is told why nothing in it opens. */
export function refuseIfLockedOut(caller: Caller, place: Place): void {
  if (caller.kind === 'person' && standingOf(caller, place)?.lockedOut)
    throw lockedError(OWNER_LOCKED);
}

/** Not 403002, since the caller has nothing to pay. */
export function ownerOwes(): ApiError {
  return new ApiError(
    403,
    "The Bolt's owner has unpaid invoices. Nothing can be changed until they are paid.",
  );
}

/** Or a second account or a site key would get an owner round the block. */
export function refuseIfFrozen(caller: Caller, boltId: number): void {
  if (caller.frozenBolts.includes(boltId)) throw ownerOwes();
}

/** Empty where the caller must not learn that the record exists. */
export function permissionsAt(caller: Caller, place: Place): Permission[] {
  const { readOnly, boltId, siteId } = caller.scope;
  if (boltId !== null && boltId !== place.boltId) return [];
  if (siteId !== null && place.siteId !== undefined && siteId !== place.siteId) return [];
  if (caller.kind === 'site-key') return permissionsOf({ role: 'site-key' });
  const standing = standingOf(caller, place);
  if (!standing) return [];
  return permissionsOf({ ...standing, readOnlyToken: readOnly, siteToken: siteId !== null });
}

/** The columns of a query that say where each row stands. */
interface PlaceColumns {
  readonly customer: string;
  readonly bolt: string;
  readonly site?: string;
}

function among(column: string, ids: readonly number[]): Expression<SqlBool> {
  return ids.length === 0 ? sql`1 = 0` : sql`${sql.ref(column)} in (${sql.join(ids)})`;
}

function ownOrShared(
  person: Person,
  permission: Permission,
  at: PlaceColumns,
): Expression<SqlBool> {
  const roles = rolesWith(permission);
  const shared = person.memberships
    .filter(
      ({ role, lockedOut }) => roles.includes(role) && (!lockedOut || permission === 'bolt.read'),
    )
    .map(({ boltId, siteIds }) => {
      const inBolt = among(at.bolt, [boltId]);
      return siteIds && at.site ? sql`(${inBolt} and ${among(at.site, siteIds)})` : inBolt;
    });
  const own = among(at.customer, [person.actsAs.customer_id]);
  return sql`(${sql.join([own, ...shared], sql` or `)})`;
}

/** Lists then need no joins to learn whose each row is. */
export function seesEverything(caller: Caller): boolean {
  return hasStaffPowers(caller) && caller.scope.boltId === null && caller.scope.siteId === null;
}

/** The SQL twin of `permissionsAt`, for lists: the rows at which the caller has a read permission. */
export function visibleTo(
  caller: Caller,
  permission: Permission,
  at: PlaceColumns,
): Expression<SqlBool> {
  const { boltId, siteId } = caller.scope;
  const role = caller.kind === 'site-key' ? 'site-key' : 'owner';
  if (!permissionsOf({ role, siteToken: siteId !== null }).includes(permission)) return sql`1 = 0`;
  const conditions = [
    sql`1 = 1`,
    boltId !== null && among(at.bolt, [boltId]),
    siteId !== null && among(at.site ?? at.bolt, at.site ? [siteId] : []),
    caller.kind === 'person' && !caller.staffPowers && ownOrShared(caller, permission, at),
  ];
  return sql`(${sql.join(conditions.filter(Boolean), sql` and `)})`;
}
