import * as z from 'zod';
import { printable } from './text.ts';

export const MOST_IP_BLOCKS = 1000;
export const MOST_EXEMPT_PATHS = 50;

/** The table's licence asks for this wherever countries are looked up. */
export const COUNTRY_CREDIT =
  "Countries are those of the address registries' statistics (nro.net, CC BY 4.0).";

const REGIONS = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });

/** Unicode names these too, but no registry gives addresses to them. */
const NO_COUNTRY = /^(EU|EZ|UN|ZZ|Q[M-Z]|X.|AC|CP|CQ|DG|EA|IC|TA)$/;

export function countryName(code: string): string {
  return REGIONS.of(code) ?? code;
}

/** In any letter case. `UK` is read as `GB`. */
export const countryCode = z.string().transform((typed, context) => {
  const code = /^[a-z]{2}$/i.test(typed) && new Intl.Locale(`und-${typed}`).region;
  if (code && REGIONS.of(code) && !NO_COUNTRY.test(code)) return code;
  context.addIssue(
    `"${printable(typed).slice(0, 40)}" is not a country code. Give two letters, such as NO or DE.`,
  );
  return z.NEVER;
});

export const COUNTRY_MODES = ['off', 'block', 'allow'] as const;
export type CountryMode = (typeof COUNTRY_MODES)[number];

/** What could lead out of an exempt path once the web server has decoded it. */
export const LEAVES_PATH = '[.][.]|%2[ef]|%5c';

/** What a site's own ACME client has written, which no list of the site's blocks. */
export const OWN_CHALLENGE = '^/[.]well-known/acme-challenge/[A-Za-z0-9_-]+$';

const PATH_SHAPE = /^\/[\w.~/?=&%+,:@-]*$/;
const NOT_A_PATH =
  'Give a path such as /wc-api/ or /?wc-api=wc_stripe, or the whole address of the callback.';

function pathIn(typed: string): string {
  const bare = typed
    .trim()
    .replace(/^https?:\/\/[^/?]*/i, '')
    .replace(/#.*/, '');
  return bare
    .replace(/^\/?/, '/')
    .replace(/\?+$/, '')
    .replace(/[^ -~\p{Cs}]+/gu, encodeURI);
}

const TOO_LONG = 'A path cannot be longer than 255 characters.';

/** As the edge compares it. Encoding makes it longer, and the agent checks that form again. */
export const requestPath = z
  .string(NOT_A_PATH)
  .max(255, { error: TOO_LONG, abort: true })
  .overwrite(pathIn)
  .max(255, TOO_LONG);

export const exemptPath = requestPath
  .regex(PATH_SHAPE, NOT_A_PATH)
  .refine((path) => !new RegExp(LEAVES_PATH, 'i').test(path), NOT_A_PATH)
  .refine((path) => /[^/.]/.test(path), 'That would exempt the whole site. Give a longer path.');

/** A path covers what is below it. One with a query covers that very address alone. */
export function coversPath(exempt: string, asked: string): boolean {
  const [path = ''] = asked.split('?');
  if (new RegExp(LEAVES_PATH, 'i').test(path)) return false;
  return exempt.includes('?') ? exempt === asked : `${path}/`.startsWith(asFolder(exempt));
}

export function asFolder(path: string): string {
  return path.replace(/\/?$/, '/');
}

/** No country list turns these away, since a site must be able to call itself. */
export const PRIVATE_RANGES = [
  '127.0.0.0/8',
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::1',
  'fc00::/7',
];
