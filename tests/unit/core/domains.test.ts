import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { challengeRecords, orderProgress } from '../../../src/core/rules/certificates.ts';
import { covers, domainName } from '../../../src/core/rules/domains.ts';
import { forceDomainInput, forceHttpsInput } from '../../../src/core/rules/redirects.ts';
import { refusalText, splitRefusal } from '../../../src/core/rules/refusals.ts';
import { cdnBadge } from '../../../src/core/views/domains.ts';
import { hostname } from '../../../src/host/specs.ts';

const messageFor = (schema, typed) => schema.safeParse(typed).error?.issues[0].message;

describe('a domain name', () => {
  it.each([
    ['Bücher.example.com', 'xn--bcher-kva.example.com'],
    ['Bu\u0308cher.example.com', 'xn--bcher-kva.example.com'],
    ['Shop.Example.com', 'shop.example.com'],
    ['https://shop.example.com/', 'shop.example.com'],
    ['HTTP://shop.example.com:8080/cart?a=b c#top', 'shop.example.com'],
    [' shop.example.com.\r\n', 'shop.example.com'],
    ['\u200bshop.example.com\u00a0', 'shop.example.com'],
    ['ｓｈｏｐ。example.com', 'shop.example.com'],
    ['пример.рф', 'xn--e1afmkfd.xn--p1ai'],
    ['123.example.com', '123.example.com'],
  ])('typed as %j is %s', (typed, name) => {
    expect(domainName.parse(typed)).toBe(name);
  });

  it.each([
    'my_shop.example.com',
    'localhost',
    'example.c',
    '-a.example.com',
    'a..example.com',
    '*.example.com',
    '192.0.2.1',
    '[::1]',
    'me@example.com',
    'a.com b.com',
    'a.com\nb.com',
    'a.com,b.com',
    'ftp://example.com',
    `${'a'.repeat(64)}.com`,
    `${'a.'.repeat(126)}com`,
  ])('typed as %j is refused', (typed) => {
    expect(messageFor(domainName, typed)).toBe('Please enter a valid domain name.');
  });

  it('is required', () => {
    expect([' ', undefined].map((typed) => messageFor(domainName, typed))).toEqual(
      Array(2).fill('The field cannot be empty.'),
    );
  });

  it('that is accepted is one that the agent takes, and stays as it is', () => {
    const typed = fc.oneof(
      fc.domain(),
      fc.webUrl(),
      fc.string({ unit: 'grapheme', maxLength: 8 }).map((text) => `${text}.example.com`),
    );
    const holds = (text) => {
      const name = domainName.safeParse(text).data;
      return !name || (hostname.safeParse(name).success && domainName.parse(name) === name);
    };
    fc.assert(fc.property(typed, holds), { seed: 1, numRuns: 500 });
  });
});

it('a wildcard covers one label', () => {
  const names = ['example.com', 'a.example.com', 'a.b.example.com', 'aexample.com'];
  expect(names.filter((name) => covers(['*.example.com'], name))).toEqual(['a.example.com']);
});

describe('a redirect', () => {
  it.each([
    ['Example.com', { https: true, domain: 'example.com' }],
    ['http://example.com/', { https: false, domain: 'example.com' }],
    [
      { https: 0, domain: 'https://example.com/' },
      { https: false, domain: 'example.com' },
    ],
    [{ https: true, domain: null }, null],
    [null, null],
  ])('given as %j is %j', (typed, origin) => {
    expect(forceDomainInput.parse(typed)).toEqual(origin);
  });

  it.each(['', 'not a url', 'https://example.com/shop', 'example.com:8443'])(
    'to %j is refused',
    (typed) => {
      expect(messageFor(forceDomainInput, typed)).toBe('Please enter a valid URL');
    },
  );

  it('to HTTPS is a switch or a domain', () => {
    expect(
      [true, '1', '', null, 'https://Example.com/'].map((typed) => forceHttpsInput.parse(typed)),
    ).toEqual([true, true, false, false, 'example.com']);
    expect(messageFor(forceHttpsInput, 'no domain')).toMatch(
      /^Please enter a valid domain, for example https/,
    );
  });
});

it.each([
  ['DRAFT', 'completed in_progress pending pending'],
  ['ANYTHING_ELSE', 'completed completed in_progress pending'],
  ['FAILED_VALIDATION', 'completed failed pending pending'],
  ['ACTIVE', 'completed completed completed completed'],
])('an order that is %s shows its steps as %s', (status, steps) => {
  expect(
    orderProgress({ status })
      .map((step) => step.status)
      .join(' '),
  ).toBe(steps);
});

it("labels a challenge with its real type, and by the certificate's where none is sent", () => {
  const typeOf = (more) =>
    challengeRecords({ dnsChallenges: { name: ['value'] }, ...more })[0].type;
  expect(
    [
      { type: 'SECTIGO', dnsChallengeType: 'TXT' },
      { type: 'SECTIGO' },
      { type: 'LETS_ENCRYPT' },
    ].map(typeOf),
  ).toEqual(['TXT', 'CNAME', 'TXT']);
});

it.each([
  [{ enabled: true, orderStatus: 'pending', orderId: 1 }, 'CDN Setup Incomplete'],
  [{ enabled: true, orderStatus: 'complete', orderId: 1 }, 'CDN Enabled'],
  [{ enabled: false, orderStatus: null, orderId: null }, undefined],
])('a domain with the CDN state %j has the badge %s', (cdn, word) => {
  expect(cdnBadge({ cdn })?.word).toBe(word);
});

it('an order that waits for its payment has completed no step', () => {
  const steps = orderProgress({ status: 'PENDING_PAYMENT' }).map(({ status }) => status);
  expect(steps).toEqual(['in_progress', 'pending', 'pending', 'pending']);
});

describe("an authority's refusal", () => {
  const refused = (name, problem, challenge = 'http-01') => ({
    ...{ name, challenge, detail: 'as it said' },
    type: `urn:ietf:params:acme:error:${problem}`,
  });

  it.each([
    ['dns', 'http-01', 'could not reach a.com.'],
    ['unauthorized', 'http-01', 'got a wrong answer from a.com.'],
    ['unauthorized', 'dns-01', 'did not find the TXT record for a.com.'],
    ['caa', 'dns-01', 'A CAA record does not let'],
  ])('for %s by %s is explained', (problem, challenge, advice) => {
    expect(splitRefusal(refusalText([refused('a.com', problem, challenge)]))).toEqual({
      advice: expect.stringContaining(advice),
      words: 'a.com: as it said',
    });
  });

  it('gives the same advice once, for all of its names', () => {
    const text = refusalText([refused('a.com', 'dns'), refused('www.a.com', 'connection')]);
    expect(splitRefusal(text).advice).toBe(
      'The certificate authority could not reach a.com and www.a.com. Check that the DNS records point to this site.',
    );
  });
});
