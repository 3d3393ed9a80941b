export const USER_ROLES = ['customer', 'staff', 'admin'] as const;
export type UserRole = (typeof USER_ROLES)[number];

export interface RoleFlags {
  readonly isAdmin: boolean;
  readonly isStaff: boolean;
}

/** The one reading of the role flags. */
export function roleOf(user: RoleFlags): UserRole {
  if (user.isAdmin) return 'admin';
  return user.isStaff ? 'staff' : 'customer';
}

export function hasStaffRights(role: UserRole): boolean {
  return role !== 'customer';
}

export type Audience = 'customer' | 'staff' | 'admin';

/** Whether a page, command or operation meant for `audience` is open to `role`. */
export function admits(audience: Audience | undefined, role: UserRole): boolean {
  if (audience === undefined) return true;
  return audience === 'staff' ? hasStaffRights(role) : audience === role;
}
