import fc from 'fast-check';
import { BlockList } from 'node:net';
import { expect, test } from 'vitest';
import { addressEntries } from '../../../src/agent/edge/blocks.ts';
import {
  coversCrowd,
  proxyOrigin,
  rangeIn,
  rangesAround,
} from '../../../src/core/rules/addresses.ts';
import { matchesBrowsers } from '../../../src/core/rules/user-agents.ts';

test.each([
  [' 198.51.100.7 ', '198.51.100.7'],
  ['198.51.100.7/32', '198.51.100.7'],
  ['198.51.100.77/25', '198.51.100.0/25'],
  ['198.51.100.0 / 255.255.255.128', '198.51.100.0/25'],
  ['198.51.*.*', '198.51.0.0/16'],
  ['198.51.100.0 - 198.51.100.127', '198.51.100.0/25'],
  ['::ffff:198.51.100.7', '198.51.100.7'],
  ['[2001:DB8:0:0::1]', '2001:db8::1'],
  ['2001:db8:5:0:1::/64', '2001:db8:5::/64'],
  ['0.0.0.0/0', '0.0.0.0/0'],
  ['::/0', '::/0'],
])('%s is the range %s', (typed, range) => {
  expect([rangeIn(typed), rangeIn(range)]).toEqual([range, range]);
});

test.each([
  '',
  'example.com',
  '10.1',
  '010.0.0.1',
  '198.51.100.256',
  '198.51.100.0/33',
  '198.51.100.0/',
  '198.51.100.0/255.0.255.0',
  '198.51.100.1-198.51.100.9',
  '198.*.100.*',
  'fe80::1%eth0',
  '198.51.100.7\n1.2.3.4',
])('%j is no range', (typed) => {
  expect(rangeIn(typed)).toBeUndefined();
});

test('a range holds the addresses that Node says it does', () => {
  const pairs = fc.oneof(
    fc.tuple(fc.ipV4(), fc.ipV4(), fc.integer({ min: 0, max: 32 }), fc.constant('ipv4')),
    fc.tuple(fc.ipV6(), fc.ipV6(), fc.integer({ min: 0, max: 80 }), fc.constant('ipv6')),
  );
  fc.assert(
    fc.property(pairs, ([start, address, bits, family]) => {
      const list = new BlockList();
      list.addSubnet(start, bits, family);
      const holds = rangesAround(address).includes(rangeIn(`${start}/${bits}`));
      expect(holds).toBe(list.check(address, family));
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('only a range of a crowd, or a pattern that browsers match, asks for a confirmation', () => {
  const wide = ['0.0.0.0/0', '128.0.0.0/1', '::/0', '2000::/3', '::/64'];
  expect([...wide, '127.0.0.0/8', '2001:db8::/32', 'nonsense'].filter(coversCrowd)).toEqual(wide);
  const common = ['*', '.*', 'mozilla', 'Mozilla/5.0*Safari', 'Chrome/120.0', 'e', 'Gecko'];
  const rare = ['GreedyBot', 'curl/', 'Mozilla/5.0 (compatible; bingbot/2.0', 'Safari*Mozilla'];
  expect([...common, ...rare].filter(matchesBrowsers)).toEqual(common);
});

test('a narrow block that has ended does not open a wider one around it', () => {
  const [early, late] = ['2030-01-01T00:00:00Z', '2031-01-01T00:00:00Z'];
  const entries = addressEntries([
    { range: '198.51.100.7', expiresAt: early },
    { range: '198.51.100.0/24', expiresAt: late },
    { range: '203.0.113.7', expiresAt: early },
  ]);
  expect([...entries.values()].map((end) => new Date(end * 1000).getUTCFullYear())).toEqual([
    2031, 2031, 2030,
  ]);
});

test.each([
  ['192.0.2.10', 'http://192.0.2.10:80'],
  ['HTTPS://192.0.2.10/', 'https://192.0.2.10:443'],
  ['2001:db8::1', 'http://[2001:db8::1]:80'],
  [' ', null],
  ['example.com', undefined],
  ['0.0.0.0', undefined],
  ['169.254.0.1', undefined],
  ['http://192.0.2.10:99999', undefined],
  ['http://192.0.2.10/path', undefined],
])('the reverse proxy %j is %j', (typed, origin) => {
  expect(proxyOrigin.safeParse(typed).data).toBe(origin);
});
