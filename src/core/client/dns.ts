import { domainsApi, type DomainPreview } from '../api/domains.ts';
import { hasStatus } from '../api/errors.ts';
import type { InputOf } from '../api/operation.ts';
import type { DnsRecord } from '../rules/domains.ts';
import type { Client } from './client.ts';

export type DnsTarget = Omit<DomainPreview, 'names'>;

export interface DnsRow {
  readonly name: string;
  readonly isActive: boolean;
  readonly error?: string;
}

/** The records that send a name's visitors to the site. */
export function routingRecords(name: string, { ip, ipv6 }: DnsTarget): DnsRecord[] {
  return [
    ...(ip ? [{ name, type: 'A', value: ip }] : []),
    ...(ipv6 ? [{ name, type: 'AAAA', value: ipv6 }] : []),
  ];
}

/** A name is active by the site's address or, failing that, by a CNAME to the site's own name. */
export async function checkRouting(
  client: Client,
  name: string,
  target: DnsTarget,
): Promise<DnsRow> {
  const tries = [
    ...routingRecords(name, target).slice(0, 1),
    { type: 'CNAME', value: `${target.hostname}.` },
  ];
  const refusals: string[] = [];
  for (const { type, value } of tries) {
    const input = { recordName: name, recordType: type, recordValue: value };
    try {
      await client.call(domainsApi.validateDns, input as InputOf<typeof domainsApi.validateDns>);
      return { name, isActive: true };
    } catch (error) {
      if (!hasStatus(error, 422)) throw error;
      refusals.push(error.message);
    }
  }
  return { name, isActive: false, error: refusals[0] };
}

export function dnsWord({ isActive }: Pick<DnsRow, 'isActive'>): string {
  return isActive ? 'Active' : 'Inactive';
}
