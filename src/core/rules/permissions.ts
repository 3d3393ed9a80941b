export const PERMISSIONS = [
  'bolt.read',
  'bolt.update',
  'bolt.delete',
  'bolt.transfer',
  'billing.read',
  'billing.manage',
  'member.manage',
  'database.read',
  /** Their contents too. */
  'database.manage',
  'site.create',
  'site.read',
  'site.update',
  'site.delete',
  'site.cache',
  'site.purge',
  'site.run',
  /** Logs, and who has access. A site key has neither. */
  'site.logs',
  'ssh.manage',
  'cron.manage',
  /** Domains, their certificates, and redirects. */
  'domain.manage',
  /** Security add-ons, their settings and findings, and block lists. */
  'site.security',
  'job.read',
  'job.manage',
  /** Settings that only the provider's staff may choose. No Bolt role has it. */
  'staff',
] as const;
export type Permission = (typeof PERMISSIONS)[number];

export type BoltRole = 'owner' | 'admin' | 'developer' | 'technical' | 'billing';

const READ: Permission[] = ['bolt.read', 'database.read', 'site.read', 'site.logs', 'job.read'];
const DEVELOP: Permission[] = [
  ...READ,
  'site.create',
  'site.update',
  'site.cache',
  'site.purge',
  'site.run',
  'domain.manage',
  'site.security',
  'cron.manage',
  'ssh.manage',
  'database.manage',
  'job.manage',
];
const ADMINISTER: Permission[] = [
  ...DEVELOP,
  'bolt.update',
  'site.delete',
  'member.manage',
  'billing.read',
];

const ROLE_PERMISSIONS: Record<BoltRole, readonly Permission[]> = {
  owner: [...ADMINISTER, 'bolt.delete', 'bolt.transfer', 'billing.manage'],
  admin: ADMINISTER,
  developer: DEVELOP,
  technical: READ,
  billing: ['bolt.read', 'billing.read', 'billing.manage'],
};

/** What reaches beyond single sites, and so is kept from a member who is limited to some. */
const WHOLE_BOLT: Permission[] = ['bolt.update', 'bolt.delete', 'site.create', 'member.manage'];
const SITE_TOKEN: Permission[] = ['site.read', 'site.logs', 'site.purge', 'site.run', 'job.read'];
const SITE_KEY: Permission[] = ['site.read', 'site.cache', 'site.purge', 'cron.manage'];

/** How a caller stands towards one Bolt or site. */
export interface Standing {
  readonly role: BoltRole | 'staff' | 'site-key';
  /** A member who is limited to some of the Bolt's sites. */
  readonly someSitesOnly?: boolean;
  readonly readOnlyToken?: boolean;
  readonly siteToken?: boolean;
  /** A member of a Bolt whose owner is locked down. */
  readonly lockedOut?: boolean;
}

export function permissionsOf(standing: Standing): Permission[] {
  if (standing.role === 'site-key') return SITE_KEY;
  const granted = standing.role === 'staff' ? PERMISSIONS : ROLE_PERMISSIONS[standing.role];
  return granted.filter(
    (permission) =>
      !(standing.lockedOut && permission !== 'bolt.read') &&
      !(standing.someSitesOnly && WHOLE_BOLT.includes(permission)) &&
      !(standing.readOnlyToken && ![...READ, 'billing.read'].includes(permission)) &&
      !(standing.siteToken && !SITE_TOKEN.includes(permission)),
  );
}

export function rolesWith(permission: Permission): BoltRole[] {
  const roles = Object.keys(ROLE_PERMISSIONS) as BoltRole[];
  return roles.filter((role) => ROLE_PERMISSIONS[role].includes(permission));
}
