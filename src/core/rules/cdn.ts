import type { CdnEntry } from '../api/cdn.ts';
import type { Domain } from '../api/domains.ts';
import type { DnsRecord } from './domains.ts';

export const CDN_STEPS = ['ownership', 'ssl', 'routing', 'extra'] as const;
export type CdnStepName = (typeof CDN_STEPS)[number];

export const MOST_CDN_DOMAINS = 3;
export const TOO_MANY_DOMAINS = `An order takes at most ${MOST_CDN_DOMAINS} domains.`;

export const CDN_PRODUCTS = {
  sbcdn: { name: 'CDN', includedBytes: 100e9 },
  acd: { name: 'Accelerated Domains', includedBytes: 1e12 },
};

export const CDN_STEP_LABELS: Record<CdnStepName, { label: string; description: string }> = {
  ownership: { label: 'Ownership', description: 'A DNS record shows that the domain is yours.' },
  ssl: { label: 'SSL', description: 'The certificate comes first, so HTTPS has no gap.' },
  routing: { label: 'Routing', description: 'The domain sends its visitors to the CDN.' },
  extra: { label: 'Extra', description: 'No CAA record keeps the certificate from renewing.' },
};

export const PROVIDER_TEXTS = {
  own: 'It serves from our own servers, where the site is, and not from a worldwide network.',
  cloudflare: "It serves from Cloudflare's network.",
};

export const ORDER_IS_PLACED = 'The order is placed, and the delivery team will be in touch.';

export function hasOrderAlready(name: string): string {
  return `${name} has a CDN order already.`;
}

export function orderButtonText({ cdn }: Pick<Domain, 'cdn'>): string {
  if (cdn.orderId === null) return 'Setup Cdn';
  return cdn.orderStatus === 'complete' ? 'Setup Complete' : 'Continue Setup';
}

/** The step that gets the retry button. */
export function stepToRetry({ steps, status }: CdnEntry): CdnStepName | undefined {
  if (status === 'pending') return undefined;
  return CDN_STEPS.find((name) => !['complete', 'in_progress'].includes(steps[name].status));
}

/** What a step asks to have in DNS. Routing has two variants, and either will do. */
export function recordsOfStep(entry: CdnEntry, name: CdnStepName, isStatic = false): DnsRecord[] {
  const { status, validation } = entry.steps[name];
  if (status !== 'action_required' || !validation) return [];
  const { record_key, record_type: type, record_value: value, addresses } = validation;
  if (!addresses) return [{ name: record_key, type, value }];
  const at = entry.apex ? '@' : record_key;
  if (!isStatic) return [{ name: at, type: entry.apex ? 'ALIAS or ANAME' : type, value }];
  return addresses.map((ip) => ({ name: at, type: ip.includes(':') ? 'AAAA' : 'A', value: ip }));
}

export function awaitedRecordsOf(entry: CdnEntry, isStatic = false): DnsRecord[] {
  return CDN_STEPS.flatMap((name) => recordsOfStep(entry, name, isStatic));
}

export function hasStaticRouting({ steps: { routing } }: CdnEntry): boolean {
  return routing.status === 'action_required' && Boolean(routing.validation?.addresses?.length);
}

/** What keeps a domain from being complete, in the words of the step that it is at. */
export function entryText({ name, steps, status }: CdnEntry): string {
  const open = CDN_STEPS.find((step) => steps[step].status !== 'complete');
  if (!open) return `${name} is on the CDN.`;
  return status === 'pending' ? ORDER_IS_PLACED : steps[open].message;
}
