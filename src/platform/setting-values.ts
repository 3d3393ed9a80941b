import { isIP } from 'node:net';
import * as z from 'zod';
import { wholeNumber } from '../core/api/inputs.ts';

export const text = z.string('The value must be text').trim().min(1, 'The value cannot be empty');
export const port = wholeNumber(0, 65535);
export const webUrl = text.pipe(
  z.url({ protocol: /^https?$/, error: 'The value must be an http or https URL' }),
);
export const slug = text
  .toLowerCase()
  .regex(/^[a-z0-9-]+$/, 'An id may hold only letters, digits and hyphens');

export const cents = wholeNumber(0, 2 ** 31 - 1);

function isResolver(server: string): boolean {
  const [, bracketed, plain] = /^(?:\[(.+)\]|([\d.]+)):[1-9]\d{0,4}$/.exec(server) ?? [];
  return isIP(bracketed ?? plain ?? server) !== 0;
}

export const words = z.union([
  text.transform((list) => list.split(/[\s,]+/).filter(Boolean)),
  z.array(text),
]);
export const resolvers = words.refine(
  (servers) => servers.length > 0 && servers.every(isResolver),
  'The value must be IP addresses, such as 192.0.2.1 or 192.0.2.1:5353',
);

function isRange(range: string): boolean {
  const [address = '', bits = '0', ...more] = range.split('/');
  return (
    isIP(address) !== 0 &&
    more.length === 0 &&
    /^\d+$/.test(bits) &&
    Number(bits) <= (isIP(address) === 4 ? 32 : 128)
  );
}

export const addressRanges = words.refine(
  (ranges) => ranges.every(isRange),
  'The value must be addresses or ranges, such as 192.0.2.0/24',
);

export const hostName = text
  .toLowerCase()
  .transform((name) => name.replace(/\.$/, ''))
  .pipe(z.hostname('The value must be a domain name'));

export const absolutePath = text.startsWith('/', 'The value must be an absolute path');
