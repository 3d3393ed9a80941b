/** What a customer can put in the cart. Block lists are free, and so are not among them. */
export const SECURITY_ADDONS = {
  firewall: {
    name: 'Web firewall',
    description: 'Stops SQL injection, cross-site scripting and other attacks on one domain.',
    covers: 'domain',
    price: 'firewallPrice',
  },
  malware: {
    name: 'Malware scan and cleanup',
    description: "Scans the site's files, quarantines what it finds, and brings in our staff.",
    covers: 'site',
    price: 'malwarePrice',
  },
  vulnerabilities: {
    name: 'Vulnerability protection',
    description: 'Finds and updates vulnerable WordPress components, and adds protection modules.',
    covers: 'site',
    price: 'vulnerabilitiesPrice',
  },
} as const;

export type SecurityAddon = keyof typeof SECURITY_ADDONS;
export const SECURITY_ADDON_KEYS = Object.keys(SECURITY_ADDONS) as [
  SecurityAddon,
  ...SecurityAddon[],
];

export const SECURITY_SAVED = 'Security settings have been updated.';
export const NO_SCANNER = "This site's server has no malware scanner.";

export function addonIsOff(addon: SecurityAddon): string {
  return `${SECURITY_ADDONS[addon].name} is off. Get it with \`panel security checkout DOMAIN --addons ${addon}\`, or under Security.`;
}
