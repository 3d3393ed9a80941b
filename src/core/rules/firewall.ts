export const FIREWALL_MODES = ['off', 'log', 'block'] as const;

export type FirewallMode = (typeof FIREWALL_MODES)[number];

export const FIREWALL_RANGES = ['24h', '7d', '30d'] as const;

export type FirewallRange = (typeof FIREWALL_RANGES)[number];

export const INEXACT_PATH =
  'This path is too long or too odd to be kept exactly, so no exception can name it.';

export const FIREWALL_LIMITS = {
  /** A larger body is not read. */
  bodyMegabytes: 16,
  /** What a body may hold besides files. The rules' time grows with it. */
  fieldMegabytes: 1,
  fields: 5000,
  pathLength: 500,
  exceptionsPerDomain: 200,
  eventsPerSite: 2000,
  eventDays: 30,
  countDays: 31,
} as const;
