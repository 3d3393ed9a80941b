import type { SiteSpec } from '../../host/specs.ts';
import guardScript from './guard.php?raw';

export const GUARD_SCRIPT = 'guard.php';

/** Other sites are spared the script. */
export function isGuarded({ onHold }: SiteSpec): boolean {
  return onHold === true;
}

export function guardFiles({ onHold = false }: SiteSpec): Record<string, string> {
  return { 'guard.json': JSON.stringify({ onHold }), [GUARD_SCRIPT]: guardScript };
}
