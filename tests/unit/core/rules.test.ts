import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  DAY,
  formatDate,
  formatDateTime,
  formatLongDate,
  greeting,
  HOUR,
  timeRemaining,
} from '../../../src/core/rules/dates.ts';
import { countryFlag } from '../../../src/core/rules/locations.ts';
import {
  emailAddress,
  firstSiteTitle,
  internalStem,
  siteTitle,
  splitName,
} from '../../../src/core/rules/names.ts';
import { guardRoute, isOwnPath } from '../../../src/core/rules/navigation.ts';
import { pageButtons } from '../../../src/core/rules/pagination.ts';
import { DEFAULT_SORTING, nextSorting } from '../../../src/core/rules/sorting.ts';
import { currentTerm } from '../../../src/core/rules/terms.ts';
import {
  decodeText,
  hasControlCharacters,
  printable,
  shortened,
} from '../../../src/core/rules/text.ts';
import {
  formatDynamicRequests,
  formatPrice,
  formatStorage,
} from '../../../src/core/rules/units.ts';
import { siteStateTone } from '../../../src/core/views/status.ts';

const SEEDED = { seed: 1, numRuns: 300 };

describe('names', () => {
  test.each([
    [undefined, 'The site name cannot be empty'],
    ['   ', 'The site name cannot be empty'],
    ['Short', 'The site name must be at least 6 characters long'],
    ['x'.repeat(51), 'The site name cannot be longer than 50 characters.'],
    ['two\nlines here', 'The field must be one line of plain text.'],
  ])('the site name %j is refused', (typed, message) => {
    expect(siteTitle.safeParse(typed).error.issues[0].message).toBe(message);
  });

  test('are tidied as they are read', () => {
    expect(siteTitle.parse('  Cafe\u0301 🙂 shop ')).toBe('Café 🙂 shop');
    expect(emailAddress.parse(' Ann.Lee+x@Example.COM ')).toBe('ann.lee+x@example.com');
    expect(splitName(' Ann  van der Lee')).toEqual({ first: 'Ann', rest: 'van der Lee' });
  });

  test('give an internal stem in any script', () => {
    expect(['My Shop 2', 'Bücher', '商店', '42'].map(internalStem)).toEqual([
      'myshop',
      'bucher',
      'site',
      'site',
    ]);
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (name) => /^[a-z]{1,6}$/.test(internalStem(name))),
      SEEDED,
    );
  });

  test('a short Bolt name is lengthened to a valid title', () => {
    expect(['a', 'shop', 'my-shop'].map((name) => siteTitle.parse(firstSiteTitle(name)))).toEqual([
      'a site',
      'shop site',
      'my-shop',
    ]);
  });
});

describe('text', () => {
  test('loses its escape codes for a terminal', () => {
    expect(printable('a\u001b[31mb\u001b]0;title\u0007c\td')).toBe('abc d');
    fc.assert(
      fc.property(
        fc.string({ unit: 'binary-ascii' }),
        (text) => !hasControlCharacters(printable(text)),
      ),
      SEEDED,
    );
  });

  test('is read from files with any byte order mark', () => {
    const utf16 = Buffer.from('\uFEFFblå', 'utf16le');
    const files = [
      Buffer.from('blå'),
      Buffer.from('\uFEFFblå'),
      utf16,
      Buffer.from(utf16).swap16(),
    ];
    expect(files.map(decodeText)).toEqual(['blå', 'blå', 'blå', 'blå']);
  });
});

test('units', () => {
  expect([0, 1, 1536, -1].map(formatStorage)).toEqual([
    '0.01 GB',
    '0.01 GB',
    '1.50 GB',
    'Unlimited',
  ]);
  expect([0.1, 5, -1].map(formatDynamicRequests)).toEqual(['100,000', '5,000,000', 'Unlimited']);
  expect(formatPrice(29900, 'USD')).toBe('$299.00');
});

describe('dates', () => {
  test('take seconds below 1e12 and milliseconds above', () => {
    expect([1798761600, 1798761600000, '2027-01-01T00:00:00Z'].map(formatDateTime)).toEqual(
      Array(3).fill('2027-01-01 00:00'),
    );
    expect(formatLongDate('2027-03-04T23:00:00Z')).toBe('4 March 2027');
  });

  test('show the time remaining', () => {
    const now = Date.parse('2027-01-01T00:00:00Z');
    const labels = [-1, HOUR, 23 * HOUR, DAY, 14 * DAY, 15 * DAY].map((left) =>
      timeRemaining(now + left, now),
    );
    expect(labels).toEqual(['expired', '1 hour', '23 hours', '1 day', '14 days', 'never']);
  });

  test('greet by the hour', () => {
    expect([4, 5, 12, 18].map(greeting)).toEqual([
      'Good evening',
      'Good morning',
      'Good afternoon',
      'Good evening',
    ]);
  });

  test.each([
    ['2027-01-31', 'month', '2027-02-10', '2027-01-31', '2027-02-28'],
    ['2027-01-31', 'month', '2027-02-28', '2027-02-28', '2027-03-31'],
    ['2028-02-29', 'year', '2029-06-01', '2029-02-28', '2030-02-28'],
  ])('a term from %s by the %s, on %s', (anchor, period, now, start, end) => {
    const term = currentTerm(new Date(anchor), period, new Date(now));
    expect([term.start, term.end].map(formatDate)).toEqual([start, end]);
  });
});

test('pagination shows all of up to 7 pages, and else 2 either side', () => {
  expect(pageButtons(1, 7)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(pageButtons(1, 8)).toEqual([1, 2, 3, 'gap', 8]);
  expect(pageButtons(10, 99)).toEqual([1, 'gap', 8, 9, 10, 11, 12, 'gap', 99]);
});

test('sorting turns only when the same column is chosen again', () => {
  const turned = nextSorting(DEFAULT_SORTING, 'title');
  expect(turned).toEqual({ sort: 'title', direction: 'desc' });
  expect(nextSorting(turned, 'date')).toEqual({ sort: 'date', direction: 'asc' });
});

test('a flag comes only from a location that ends in a country code', () => {
  expect(['oslo-no', 'local'].map(countryFlag)).toEqual(['🇳🇴', undefined]);
});

test('site status colours', () => {
  const site = { enabled: true, state: 'production', status: 'online' };
  const variants = [
    {},
    { state: 'development' },
    { status: 'error' },
    { status: 'offline' },
    { enabled: false },
  ];
  expect(variants.map((variant) => siteStateTone({ ...site, ...variant }))).toEqual([
    'good',
    'secondary',
    'bad',
    'neutral',
    'neutral',
  ]);
});

describe('the navigation guard', () => {
  const customer = {
    isAdmin: false,
    isStaff: false,
    unpaid_invoices: 0,
    signup_state: 'signup_complete',
  };
  const visitors = {
    nobody: undefined,
    customer,
    staff: { ...customer, isStaff: true },
    admin: { ...customer, isAdmin: true },
    debtor: { ...customer, unpaid_invoices: 1 },
    unenrolled: { ...customer, mfa_setup_needed: true },
    newcomer: { ...customer, signup_state: 'phone_verification_needed' },
  };

  test.each([
    [{ open: 'always' }, 'nobody', 'allow'],
    [{ open: 'always' }, 'debtor', 'allow'],
    [{ open: 'guest' }, 'nobody', 'allow'],
    [{ open: 'guest' }, 'customer', 'landing'],
    [{}, 'nobody', 'login'],
    [{}, 'debtor', 'blocked'],
    [{ name: 'blocked' }, 'debtor', 'allow'],
    [{ only: 'staff' }, 'customer', 'landing'],
    [{ only: 'staff' }, 'admin', 'allow'],
    [{ only: 'admin' }, 'staff', 'landing'],
    [{ only: 'customer' }, 'staff', 'landing'],
    [{}, 'unenrolled', 'security'],
    [{ name: 'security' }, 'unenrolled', 'allow'],
    [{ only: 'admin' }, 'admin', 'allow'],
    [{}, 'newcomer', 'post-signup'],
    [{ name: 'post-signup' }, 'newcomer', 'allow'],
    [{ name: 'post-signup' }, 'customer', 'landing'],
  ])('%j for %s: %s', (route, visitor, verdict) => {
    expect(guardRoute(route, visitors[visitor])).toBe(verdict);
  });

  test('follows only our own paths', () => {
    const paths = [
      '/bolts?q=a',
      '//example.com',
      '/\\example.com',
      'https://example.com',
      '/\t/example.com',
    ];
    expect(paths.filter(isOwnPath)).toEqual(['/bolts?q=a']);
  });
});

test.each([
  ['one two', 7, 'one two'],
  ['one two three', 10, 'one two…'],
  ['🙂🙂🙂🙂', 3, '🙂🙂…'],
])('%s is shortened to %i characters as %s', (text, most, expected) => {
  expect(shortened(text, most)).toBe(expected);
});
