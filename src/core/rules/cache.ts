import * as z from 'zod';
import { domainIn } from './domains.ts';
import { hasControlCharacters } from './text.ts';

export const DEV_MODE_HOURS = 3;
const NO_TAGS = 'Please provide a cache tags';
const MOST_ITEMS = 500;
/** In bytes, so that it still fits a header once it is escaped. */
const LONGEST_ITEM = 2000;

/** Parameters that only scripts in the browser read. A page is stored without them. */
export const TRACKING_PARAMETERS =
  'utm_[a-z_]+|gclid|gclsrc|gad_source|gad_campaignid|[gw]braid|dclid|fbclid|msclkid|ttclid|twclid|igshid|mc_[ce]id|_ga|_gl|srsltid';

function isPlainItem(text: string): boolean {
  return new TextEncoder().encode(text).length <= LONGEST_ITEM && !hasControlCharacters(text);
}

/** A list, a list that PHP has written as an object, or text with one item to a line. */
function items(separator: RegExp, emptyMessage: string): z.ZodType<string[], string | string[]> {
  const item = z.union([z.string(), z.number()]);
  return z
    .union(
      [
        z
          .string()
          .refine((text) => text.split(separator).some((part) => part.trim()), emptyMessage),
        z.array(item),
        z.record(z.string(), item),
      ],
      'The value must be a list of texts.',
    )
    .transform((value) =>
      (typeof value === 'object' ? Object.values(value) : [value])
        .flatMap((text) => String(text).split(separator))
        .map((text) => text.trim())
        .filter(Boolean),
    )
    .refine((list) => list.length <= MOST_ITEMS, `At most ${MOST_ITEMS} can be purged at once.`)
    .refine(
      (list) => list.every(isPlainItem),
      `Each must be plain text of at most ${LONGEST_ITEM} bytes.`,
    ) as z.ZodType<string[], string | string[]>;
}

/** As the cache reads a page's tags: without spaces, and in lower case. */
export const cacheTags = items(/[\r\n,]/, NO_TAGS).transform((tags) => [
  ...new Set(
    tags.map((tag) => tag.replace(/\s/g, '').replace(/[A-Z]/g, (letter) => letter.toLowerCase())),
  ),
]);

export const purgeHosts = items(/[\s,]/, 'The field cannot be empty.');
export const purgeAddresses = items(/[\r\n]/, 'The field cannot be empty.');

export interface PageAddress {
  /** Absent for a bare path, which is meant under each of the site's names. */
  readonly host?: string;
  /** With its query, encoded as a browser sends it. */
  readonly path: string;
}

/** With or without a scheme. Gives nothing for what is no address. */
export function pageAddressIn(typed: string): PageAddress | undefined {
  const isPath = /^\/(?!\/)/.test(typed);
  const full = `http://${isPath ? 'host' : ''}${typed.replace(/^(https?:)?\/\//i, '')}`;
  const host = isPath ? undefined : domainIn(full);
  if (!URL.canParse(full) || (!isPath && !host)) return undefined;
  const { pathname, search } = new URL(full);
  const kept = search
    .slice(1)
    .split('&')
    .filter((part) => !new RegExp(`^(${TRACKING_PARAMETERS})=`).test(part))
    .join('&');
  return { host, path: pathname + (kept && `?${kept}`) };
}
