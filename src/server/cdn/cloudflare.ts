import * as z from 'zod';
import { MINUTE } from '../../core/rules/dates.ts';
import type { DnsRecord } from '../../core/rules/domains.ts';
import { platformValue } from '../db/platform-values.ts';
import { recordMismatch } from '../domains/dns.ts';
import { subdomainOf } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { callCloudflare, CloudflareError, cloudflareOf } from './cloudflare-api.ts';
import {
  checkCaa,
  checkCdnRouting,
  complete,
  needsAction,
  underWay,
  type Finding,
  type Provider,
} from './provider.ts';
import { updateEntry, type EntryRecord } from './queries.ts';

const CERTIFICATES = { name: 'Cloudflare certificates', allowed: 15, window: MINUTE };
const AUTHORITIES = ['letsencrypt.org', 'pki.goog', 'ssl.com'];
const LONGEST_COMMON_NAME = 64;

const hostname = z.object({
  id: z.string(),
  hostname: z.string(),
  status: z.string(),
  custom_origin_server: z.string().nullish(),
  verification_errors: z.array(z.string()).nullish(),
  ownership_verification: z.object({ name: z.string(), value: z.string() }).nullish(),
  ssl: z
    .object({
      status: z.string(),
      validation_errors: z.array(z.object({ message: z.string() })).nullish(),
      validation_records: z
        .array(z.object({ txt_name: z.string().nullish(), txt_value: z.string().nullish() }))
        .nullish(),
    })
    .nullish(),
});
type Hostname = z.output<typeof hostname>;

function sslFor(name: string): object {
  return {
    method: 'txt',
    type: 'dv',
    ...(name.length > LONGEST_COMMON_NAME && { cloudflare_branding: true }),
  };
}

async function findHostname(services: Services, name: string): Promise<Hostname | undefined> {
  const found = await callCloudflare(services, 'GET', `custom_hostnames?hostname=${name}`);
  return z
    .array(hostname)
    .parse(found)
    .find((each) => each.hostname === name && each.status !== 'deleted');
}

async function setOriginOnce(services: Services): Promise<void> {
  const { zone, origin } = cloudflareOf(services);
  await platformValue(services.db, `cloudflare origin ${zone} ${origin}`, async () => {
    await callCloudflare(services, 'PUT', 'custom_hostnames/fallback_origin', { origin });
    return 'set';
  });
}

/** The zone's fallback origin is the first machine. Each further one has a record below it. */
function ownOriginOf(services: Services, { server_id }: EntryRecord): string | undefined {
  const subdomain = subdomainOf(server_id);
  return subdomain ? `${subdomain}.${cloudflareOf(services).origin}` : undefined;
}

/** For a Bolt that has moved since its hostname was made. */
async function correctOrigin(
  services: Services,
  entry: EntryRecord,
  host: Hostname,
): Promise<void> {
  const { origin: fallback } = cloudflareOf(services);
  const custom_origin_server = ownOriginOf(services, entry) ?? fallback;
  if (custom_origin_server !== (host.custom_origin_server || fallback))
    await callCloudflare(services, 'PATCH', `custom_hostnames/${host.id}`, {
      custom_origin_server,
    });
}

function hasStalled({ status, ssl }: Hostname): boolean {
  return (
    ['blocked', 'moved'].includes(status) || /timed_out|expired|deleted/.test(ssl?.status ?? '')
  );
}

async function createHostname(services: Services, entry: EntryRecord): Promise<Hostname> {
  const { id, name, claimed } = entry;
  await setOriginOnce(services);
  // Noted first, so that a hostname whose answer was lost is known as ours.
  await updateEntry(services.db, id, { claimed: 1 });
  const input = {
    hostname: name,
    ssl: sslFor(name),
    custom_origin_server: ownOriginOf(services, entry),
  };
  try {
    return hostname.parse(
      await callCloudflare(services, 'POST', 'custom_hostnames', input, CERTIFICATES),
    );
  } catch (error) {
    // Or one that someone else makes later would pass for ours, and be deleted with the order.
    if (error instanceof CloudflareError && error.isRefusal)
      await updateEntry(services.db, id, { claimed });
    throw error;
  }
}

/** The domain's custom hostname, made if need be. One that someone else made is never taken over. */
async function ensureHostname(
  services: Services,
  entry: EntryRecord,
  retry: boolean,
): Promise<Hostname> {
  const { name } = entry;
  const found = await findHostname(services, name);
  if (found && !entry.claimed)
    throw new CloudflareError(
      `${name} is at Cloudflare already. Ask support to remove it there.`,
      409,
    );
  if (found) await correctOrigin(services, entry, found);
  if (found && retry && hasStalled(found))
    return hostname.parse(
      await callCloudflare(
        services,
        'PATCH',
        `custom_hostnames/${found.id}`,
        { ssl: sslFor(name) },
        CERTIFICATES,
      ),
    );
  return found ?? createHostname(services, entry);
}

/** Asks for the first record that our own look-up does not find. */
async function awaitRecords(
  services: Services,
  records: DnsRecord[],
  complaints: string[] = [],
): Promise<Finding> {
  for (const record of records) {
    const mismatch = await recordMismatch(services, 'TXT', record.name, record.value);
    if (mismatch) return needsAction(mismatch, record);
  }
  return underWay(['Cloudflare is checking.', ...complaints].join(' '));
}

async function checkOwnership(services: Services, host: Hostname): Promise<Finding> {
  const { status, ownership_verification: proof, verification_errors: errors } = host;
  if (status.startsWith('active')) return complete(`${host.hostname} is yours.`);
  if (['blocked', 'moved'].includes(status))
    return needsAction(
      [`Cloudflare has marked the domain as ${status}.`, ...(errors ?? [])].join(' '),
    );
  return awaitRecords(services, proof ? [{ ...proof, type: 'TXT' }] : []);
}

async function checkSsl(services: Services, host: Hostname): Promise<Finding> {
  const { status = '', validation_records, validation_errors } = host.ssl ?? {};
  if (status === 'active') return complete('The certificate is active.');
  const complaints = validation_errors?.map(({ message }) => message) ?? [];
  if (hasStalled(host))
    return needsAction(
      [
        `The certificate is ${status.replaceAll('_', ' ')}. Retry to start it again.`,
        ...complaints,
      ].join(' '),
    );
  const records = (status === 'pending_validation' ? (validation_records ?? []) : []).flatMap(
    ({ txt_name: name, txt_value: value }) => (name && value ? { name, type: 'TXT', value } : []),
  );
  return awaitRecords(services, records, complaints);
}

export const cloudflare: Provider = {
  checks(services, entry, retry) {
    let asked: Promise<Hostname> | undefined;
    const host = (): Promise<Hostname> => (asked ??= ensureHostname(services, entry, retry));
    const { cdnAddresses = [] } = services.settings;
    return {
      ownership: async () => checkOwnership(services, await host()),
      ssl: async () => checkSsl(services, await host()),
      routing: async () =>
        checkCdnRouting(services, entry.name, cloudflareOf(services).target, cdnAddresses),
      extra: () => checkCaa(services, entry.name, AUTHORITIES),
    };
  },

  async release(services, { claimed, name }) {
    const found = claimed && (await findHostname(services, name));
    if (found) await callCloudflare(services, 'DELETE', `custom_hostnames/${found.id}`);
  },
};
