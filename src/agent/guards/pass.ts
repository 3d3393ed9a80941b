import type { SiteSpec } from '../../host/specs.ts';
import { sha256 } from '../../system/hash.ts';

/** Apart from Authorization, which the site's request may need for itself. */
export const PASS_HEADER = 'X-Panel-Pass';
export const PASS_USER = 'site';

/** The password with which a locked site reaches itself. Its address cannot tell it from its neighbours. */
export function ownPassword({ key, login }: SiteSpec): string | undefined {
  return login && sha256(`${key} ${login}`);
}
