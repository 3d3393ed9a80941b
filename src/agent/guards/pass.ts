import { createHash } from 'node:crypto';
import type { SiteSpec } from '../../host/specs.ts';

/** Apart from Authorization, which the site's request may need for itself. */
export const PASS_HEADER = 'X-Panel-Pass';
export const PASS_USER = 'site';

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** The password with which a locked site reaches itself. Its address cannot tell it from its neighbours. */
export function ownPassword({ key, login }: SiteSpec): string | undefined {
  return login && digestOf(`${key} ${login}`);
}
