import type { Profile } from '../api/account.ts';
import type { Member } from '../api/members.ts';
import { countOf } from './text.ts';

export const CANNOT_DISABLE_MFA = 'Cannot disable MFA. The provider requires it.';
export const MFA_SETUP_NEEDED =
  'The provider requires multi-factor authentication. Turn it on to go on.';

export const AFTER_TRANSFER =
  "The Bolt's users, SSH keys and passwords, site keys and deployment URLs end with the transfer. Passwords of databases and of WordPress do not, so the new owner should change those.";

export const ROLE_LABELS: Record<Member['role'], string> = {
  admin: 'Admin',
  developer: 'Developer',
  technical: 'Technical contact',
  billing: 'Billing',
};

export function whyNotDeletable({ role, boltCount, unpaidInvoices }: Profile): string | undefined {
  if (role !== 'customer') return "A staff account is the provider's, and cannot be deleted here.";
  if (unpaidInvoices > 0)
    return `The account has ${countOf(unpaidInvoices, 'unpaid invoice')}. Pay first.`;
  return boltCount > 0
    ? `The account has ${countOf(boltCount, 'Bolt')}. Transfer them, or delete them and erase them from the archive.`
    : undefined;
}

/** People paste the whole link. */
export function tokenIn(link: string): string {
  return /[?&]token=(\w+)/.exec(link)?.[1] ?? link.trim();
}

export const NOT_WHILE_ACTING = 'This cannot be done while acting for a customer.';

/** `cost` is the transfer's own, which a Bolt that nobody pays for lacks. */
export function transferCostText(cost: string | null): string {
  return cost ? `From the day that you accept, you pay ${cost}.` : 'Its plan costs you nothing.';
}
