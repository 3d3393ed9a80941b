import type { BoltRole } from '../../core/rules/permissions.ts';
import type { RowOf } from '../db/schema.ts';

export interface Membership {
  readonly boltId: number;
  readonly role: BoltRole;
  /** Null for all of the Bolt's sites. */
  readonly siteIds: readonly number[] | null;
  /** The Bolt's owner is locked down. */
  readonly lockedOut: boolean;
}

/** How far a credential reaches, whatever its holder's rights are. */
interface Scope {
  readonly readOnly: boolean;
  readonly boltId: number | null;
  readonly siteId: number | null;
}

export interface Person {
  readonly kind: 'person';
  /** Who really calls, and whom the audit log names. */
  readonly actor: RowOf<'users'>;
  /** Whose Bolts and memberships count: the actor, or the customer that staff act for. */
  readonly actsAs: RowOf<'users'>;
  readonly memberships: readonly Membership[];
  /** A staff member under `admin/`, acting for nobody. */
  readonly staffPowers: boolean;
  readonly credential: RowOf<'credentials'>;
  /** The actor's, past their grace period. */
  readonly unpaidInvoices: number;
  /** The Bolts that this call may not touch, because their owners are blocked for unpaid invoices. */
  readonly frozenBolts: readonly number[];
  /** The actor is locked down. */
  readonly locked: boolean;
  readonly scope: Scope;
}

interface SiteKey {
  readonly kind: 'site-key';
  readonly frozenBolts: readonly number[];
  readonly locked: boolean;
  readonly scope: Scope;
}

export type Caller = Person | SiteKey;

export function isActingForAnother(caller: Caller): caller is Person {
  return caller.kind === 'person' && caller.actsAs.id !== caller.actor.id;
}

export function userIdOf(caller: Caller): number | null {
  return caller.kind === 'person' ? caller.actsAs.id : null;
}

export function hasStaffPowers(caller: Caller): boolean {
  return caller.kind === 'person' && caller.staffPowers;
}
