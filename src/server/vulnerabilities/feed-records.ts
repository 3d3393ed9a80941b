import { JSONParser } from '@streamparser/json';
import * as z from 'zod';
import type { Bytes } from '../../core/api/output.ts';
import type { Credit } from '../../core/api/vulnerabilities.ts';
import { printable } from '../../core/rules/text.ts';
import { formatLimit, MEBIBYTE } from '../../core/rules/units.ts';
import type { VersionRange } from '../../core/rules/versions.ts';
import { asUtf8 } from '../../system/utf8.ts';

/** A real record has a few kB. This is what bounds the memory of an import. */
const LARGEST_RECORD = 4 * MEBIBYTE;
const LARGEST_FEED = 2048 * MEBIBYTE;

/** The feed is no good, and the message says why. */
export class FeedFault extends Error {}

function line(longest: number): z.ZodType<string> {
  return z
    .string()
    .transform((text) =>
      [...printable(text.slice(0, 2 * longest)).trim()].slice(0, longest).join(''),
    );
}

/** Nothing but a plain web address may become a link. */
function webAddress(value: unknown): string | null {
  if (typeof value !== 'string' || value.length > 500 || !URL.canParse(value)) return null;
  const { protocol, username, password, href } = new URL(value);
  return /^https?:$/.test(protocol) && !username && !password ? href : null;
}

const bound = line(100).transform((version) => (version === '*' ? null : version));

const range = z
  .object({
    from_version: bound,
    from_inclusive: z.boolean(),
    to_version: bound,
    to_inclusive: z.boolean(),
  })
  .transform((given): VersionRange => ({
    from: given.from_version,
    fromInclusive: given.from_inclusive,
    to: given.to_version,
    toInclusive: given.to_inclusive,
  }));

const software = z.object({
  type: z.enum(['core', 'plugin', 'theme']),
  slug: line(200),
  affected_versions: z.record(z.string(), range).transform((ranges) => Object.values(ranges)),
  patched_versions: z.array(line(100)).catch([]),
});

const credit = z.object({
  notice: line(500),
  license: line(3000).catch(''),
  license_url: z.unknown().optional(),
});

/** Beside the holders, `copyrights` has a member that is only a message. */
function creditsIn(copyrights: Record<string, unknown>): Credit[] {
  return Object.values(copyrights)
    .flatMap((holder) => credit.safeParse(holder).data ?? [])
    .slice(0, 10)
    .map(({ notice, license, license_url }) => ({
      notice,
      license,
      licenseUrl: webAddress(license_url),
    }));
}

/** The feed writes `2024-01-31 12:00:00`, in UTC. */
function timeOf(text: string): string | null {
  const time = Date.parse(text.replace(/^(\S+) (\S+)$/, '$1T$2Z'));
  return /^\d{4}-/.test(text) && !Number.isNaN(time) ? new Date(time).toISOString() : null;
}

/** What only describes a record may be missing or odd. What decides a match may not. */
const feedRecord = z.object({
  id: line(100),
  title: line(300),
  software: z.array(software).min(1),
  informational: z.boolean().catch(false),
  references: z
    .array(z.unknown())
    .catch([])
    .transform((links) => links.map(webAddress).filter((link) => link !== null)),
  published: z.string().transform(timeOf).catch(null),
  cve: z
    .string()
    .regex(/^CVE-\d{4}-\d{4,12}$/)
    .nullable()
    .catch(null),
  cvss: z
    .object({
      score: z
        .union([z.number(), z.string().min(1).transform(Number)])
        .pipe(z.number().min(0).max(10)),
    })
    .nullable()
    .catch(null),
  copyrights: z.record(z.string(), z.unknown()).catch({}).transform(creditsIn),
});

export type FeedRecord = z.output<typeof feedRecord>;

/** The feed's own page for the record, which its licence asks us to link to. */
export function linkOf({ id, references }: FeedRecord): string | null {
  return references.find((link) => link.includes(id)) ?? references[0] ?? null;
}

/** Gives each record as it is read, and null for one that cannot be understood. */
export async function* recordsIn(bytes: Bytes): AsyncGenerator<FeedRecord | null> {
  const parser = new JSONParser({ paths: ['$.*'], keepStack: false });
  const values: unknown[] = [];
  let [total, sinceRecord] = [0, 0];
  let isWhole = false;
  parser.onValue = ({ value }) => void values.push(value);
  parser.onEnd = () => void (isWhole = true);

  for await (const chunk of asUtf8(bytes)) {
    try {
      parser.write(chunk);
    } catch {
      throw new FeedFault(
        `It is not valid JSON, ${total === 0 ? 'near its start' : `after byte ${formatLimit(total)}`}.`,
      );
    }
    total += chunk.length;
    sinceRecord = values.length > 0 ? 0 : sinceRecord + chunk.length;
    if (sinceRecord > LARGEST_RECORD)
      throw new FeedFault(`It has a record of more than ${LARGEST_RECORD / MEBIBYTE} MB.`);
    if (total > LARGEST_FEED)
      throw new FeedFault(`It is larger than ${formatLimit(LARGEST_FEED / MEBIBYTE)} MB.`);
    for (const value of values.splice(0)) yield feedRecord.safeParse(value).data ?? null;
  }
  if (total === 0) throw new FeedFault('It is empty.');
  if (!isWhole) throw new FeedFault(`It is cut off after ${formatLimit(total)} bytes.`);
}
