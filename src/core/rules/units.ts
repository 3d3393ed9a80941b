export const UNLIMITED = -1;

export function formatLimit(count: number): string {
  return count === UNLIMITED ? 'Unlimited' : count.toLocaleString('en-US');
}

/** Storage is held in MB and shown in GB. */
export function formatStorage(megabytes: number): string {
  if (megabytes === UNLIMITED) return 'Unlimited';
  return `${Math.max(megabytes / 1024, 0.01).toFixed(2)} GB`;
}

export const MEBIBYTE = 1024 ** 2;

export function formatMebibytes(size: number): string {
  return `${size.toFixed(2)} MiB`;
}

/** Allowances of dynamic requests are held in millions. */
export function formatDynamicRequests(millions: number): string {
  return formatLimit(millions === UNLIMITED ? UNLIMITED : Math.round(millions * 1_000_000));
}

/** Prices are held in cents. */
export function formatPrice(cents: number, currency: string): string {
  return (cents / 100).toLocaleString('en-US', { style: 'currency', currency });
}
