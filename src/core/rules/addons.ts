import { formatLimit, UNLIMITED } from './units.ts';

/** What staff can give one site beyond its plan, and how much. */
export const SITE_ADDONS = {
  'php-memory': { name: 'More PHP memory', amount: 512, unit: 'MB of PHP memory' },
  'php-workers': { name: 'More PHP workers', amount: 48, unit: 'PHP workers' },
  storage: { name: 'More storage', amount: 10240, unit: 'MB of storage for its Bolt' },
  requests: {
    name: 'More dynamic requests',
    amount: 1_000_000,
    unit: 'dynamic requests a month for its Bolt',
  },
} as const;

export type AddonKey = keyof typeof SITE_ADDONS;

export const ADDON_KEYS = Object.keys(SITE_ADDONS) as [AddonKey, ...AddonKey[]];

export function addonEffect(key: AddonKey): string {
  const { amount, unit } = SITE_ADDONS[key];
  return `Adds ${formatLimit(amount)} ${unit}.`;
}

/** An allowance with what these add-ons give to it. */
export function withAddons(allowance: number, key: AddonKey, held: readonly string[]): number {
  if (allowance === UNLIMITED) return UNLIMITED;
  return allowance + SITE_ADDONS[key].amount * held.filter((name) => name === key).length;
}
