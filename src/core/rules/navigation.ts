import { admits, roleOf, type Audience, type RoleFlags } from './roles.ts';

export interface RouteRules {
  /** `guest` pages are for those not signed in; `always` pages skip every check. */
  readonly open?: 'guest' | 'always';
  readonly only?: Audience;
  /** Marks the page that one of the guard's own redirects leads to. */
  readonly name?: 'blocked' | 'post-signup' | 'security';
}

interface Visitor extends RoleFlags {
  readonly unpaid_invoices: number;
  readonly signup_state: string;
  readonly mfa_setup_needed?: boolean;
}

export type Verdict = 'allow' | 'login' | 'landing' | 'blocked' | 'post-signup' | 'security';

/** Where a visitor who asks for a page really goes. */
export function guardRoute(route: RouteRules, visitor: Visitor | undefined): Verdict {
  if (route.open === 'always') return 'allow';
  if (!visitor) return route.open === 'guest' ? 'allow' : 'login';
  if (route.open === 'guest') return 'landing';
  if (route.name === 'blocked') return 'allow';
  if (visitor.unpaid_invoices > 0) return 'blocked';
  if (!admits(route.only, roleOf(visitor))) return 'landing';
  const signedUp = visitor.signup_state === 'signup_complete';
  if (route.name === 'post-signup') return signedUp ? 'landing' : 'allow';
  if (!signedUp) return 'post-signup';
  return visitor.mfa_setup_needed && route.name !== 'security' ? 'security' : 'allow';
}

/** A remembered path is followed only if it cannot lead to another host. */
export function isOwnPath(path: string): boolean {
  return /^\/(?![/\\])[^\s\\]*$/.test(path);
}
