import { isIPv4, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';

function ownAddress(family: 'IPv4' | 'IPv6'): string | null {
  const all = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  const usable = all.find(
    (a) => a.family === family && !a.internal && !a.address.startsWith('fe80'),
  );
  return usable?.address ?? null;
}

/** The addresses that the edge answers at when it listens on `host`. */
export function edgeAddresses(host: string): { ip: string | null; ipv6: string | null } {
  if (host === '0.0.0.0') return { ip: ownAddress('IPv4'), ipv6: null };
  if (host === '::') return { ip: ownAddress('IPv4'), ipv6: ownAddress('IPv6') };
  return { ip: isIPv4(host) ? host : null, ipv6: isIPv6(host) ? host : null };
}

/** Where this machine itself reaches what listens on `host`. */
export function localAddress(host: string): string {
  return { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
}
