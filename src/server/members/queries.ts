import type { Db } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';

export function selectMembers(db: Db) {
  return db
    .selectFrom('bolt_members')
    .innerJoin('bolts', 'bolts.id', 'bolt_members.bolt_id')
    .leftJoin('users', 'users.id', 'bolt_members.user_id')
    .selectAll('bolt_members')
    .select([
      'users.name',
      'users.email',
      'users.mobile',
      'users.country',
      'bolts.name as bolt_name',
      'bolts.customer_id',
    ]);
}

export type MemberRecord = Awaited<ReturnType<ReturnType<typeof selectMembers>['execute']>>[number];

/** An account's address is verified, so the address is all that an invitation needs. */
export function invitationsTo(services: Services, email: string): ReturnType<typeof selectMembers> {
  return selectMembers(services.db)
    .where('invited_email', '=', email)
    .where('expires_at', '>', timestamp(services))
    .where('bolts.deleted_at', 'is', null);
}

export function siteLimitOf({ site_ids }: Pick<MemberRecord, 'site_ids'>): number[] | null {
  return site_ids === null ? null : (JSON.parse(site_ids) as number[]);
}
