import { hasStaffRights } from '../../core/rules/roles.ts';
import type { RowOf } from '../db/schema.ts';
import type { Services } from '../services.ts';

type User = RowOf<'users'>;

export function isMfaRequired({ settings: { requireMfa } }: Services, { role }: User): boolean {
  return requireMfa === 'everyone' || (requireMfa === 'staff' && hasStaffRights(role));
}

export function needsMfaSetup(services: Services, user: User): boolean {
  return user.totp_secret === null && isMfaRequired(services, user);
}
