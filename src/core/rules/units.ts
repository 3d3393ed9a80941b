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

/** Traffic is counted in powers of ten. */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function formatMebibytes(size: number): string {
  return `${size.toFixed(2)} MiB`;
}

/** Allowances of dynamic requests are held in millions. */
export function requestsOf(millions: number): number {
  return millions === UNLIMITED ? UNLIMITED : Math.round(millions * 1_000_000);
}

export function formatDynamicRequests(millions: number): string {
  return formatLimit(requestsOf(millions));
}

/** Prices are held in cents. */
export function formatPrice(cents: number, currency: string): string {
  return (cents / 100).toLocaleString('en-US', { style: 'currency', currency });
}
