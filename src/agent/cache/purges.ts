import type { Purge } from '../../host/specs.ts';

/** Below Varnish's limit for one header. */
const LONGEST_HEADER = 12_000;

function inBatches(words: readonly string[], separator: string): string[] {
  const batches: string[] = [];
  for (const word of words) {
    const last = batches.at(-1);
    if (last !== undefined && Buffer.byteLength(last + word) < LONGEST_HEADER)
      batches[batches.length - 1] = last + separator + word;
    else batches.push(word);
  }
  return batches;
}

/** Browsers keep the letter case of a link's escapes, and WordPress writes them in lower case. */
function spellingsOf(place: string): string[] {
  const cased = (change: (escape: string) => string): string =>
    place.replace(/%[0-9a-f]{2}/gi, change).replaceAll(',', '%2C');
  return [
    ...new Set([
      cased((escape) => escape),
      cased((escape) => escape.toUpperCase()),
      cased((escape) => escape.toLowerCase()),
    ]),
  ];
}

/** The headers of the requests that do a purge. Every key and ban starts with the site's id. */
export function purgeHeaders(
  siteId: number,
  { all, tags, hosts, urls, prefixes }: Purge,
): string[] {
  if (all) return [`X-Keys: ${siteId}`];
  const keys = [
    ...tags.map((tag) => `t:${tag}`),
    ...hosts.map((host) => `h:${host}`),
    ...urls.flatMap(spellingsOf).map((url) => `u:${url}`),
  ];
  const patterns = prefixes
    .flatMap(spellingsOf)
    .map((prefix) =>
      prefix.replace(/[^\w/%-]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16)}`),
    );
  return [
    ...inBatches(
      keys.map((key) => `${siteId}:${key}`),
      ' ',
    ).map((batch) => `X-Keys: ${batch}`),
    ...inBatches(patterns, '|').map(
      (batch) => `X-Ban: obj.http.X-Id == ${siteId} && obj.http.X-Place ~ ^(${batch})`,
    ),
  ];
}
