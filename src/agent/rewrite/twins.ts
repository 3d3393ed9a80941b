import { isIP } from 'node:net';

/** Content holds a site's address both with and without www. */
export function withWwwTwin(address: string): string[] {
  const twin = new URL(address);
  const { hostname } = twin;
  if (isIP(hostname) || !hostname.includes('.')) return [address];
  twin.hostname = hostname.startsWith('www.') ? hostname.slice(4) : `www.${hostname}`;
  return [address, twin.href];
}
