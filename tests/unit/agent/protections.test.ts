import fc from 'fast-check';
import { expect, it } from 'vitest';
import { countryTable, prefixesIn } from '../../../src/agent/protections/countries.ts';
import { leadingDigits } from '../../../src/agent/protections/tables.ts';
import { spanAround, spanOf } from '../../../src/core/rules/addresses.ts';
import { countryCode } from '../../../src/core/rules/block-lists.ts';
import { countryAt, rangesOf } from '../../../src/system/countries.ts';

const seeded = { seed: 10, numRuns: 500 };
const below = (bits) => fc.bigInt({ min: 0n, max: 2n ** BigInt(bits) - 1n });
const hex = (address) => address.toString(16).toUpperCase().padStart(32, '0');

it("a range's leading digits match the addresses in it, and no others", () =>
  fc.assert(
    fc.property(
      below(128),
      fc.integer({ min: 0, max: 128 }),
      fc.nat(127),
      (address, bits, flipped) => {
        const range = `${hex(address).match(/..../g).join(':')}/${bits}`;
        const other = address ^ (1n << BigInt(flipped));
        const isInside = spanAround(other, bits).first === spanAround(address, bits).first;
        expect(leadingDigits(range).some((digits) => hex(other).startsWith(digits))).toBe(isInside);
      },
    ),
    seeded,
  ));

it("a country's range becomes prefixes that leave no gap and reach no further", () =>
  fc.assert(
    fc.property(below(32), below(32), (one, other) => {
      const [first, last] = one < other ? [one, other] : [other, one];
      let next = first;
      for (const { first: start, bits } of [...prefixesIn(4, first, last)].map(spanOf)) {
        expect(BigInt.asUintN(32, start)).toBe(next);
        next += 1n << BigInt(128 - bits);
      }
      expect(next).toBe(last + 1n);
    }),
    seeded,
  ));

it.each([4, 6])(
  'the search of the IPv%i table finds both ends of a range, and nothing before the first',
  async (family) => {
    const ranges = await rangesOf(family, ['IS', 'AU']);
    for (const { first, last, country } of [...ranges.slice(0, 5), ...ranges.slice(-5)])
      expect([await countryAt(family, first), await countryAt(family, last)]).toEqual([
        country,
        country,
      ]);
    expect(await countryAt(family, 1n)).toBeUndefined();
  },
);

it('no country is loaded until a list names one', async () => {
  expect((await countryTable([{ domains: [{ name: 'example.com' }] }])).size).toBe(0);
});

it.each([
  ['no', 'NO'],
  ['uk', 'GB'],
  ['Aq', 'AQ'],
  ['ZZ', undefined],
  ['OO', undefined],
  ['N0', undefined],
])('reads the country %s as %s', (typed, code) =>
  expect(countryCode.safeParse(typed).data).toBe(code),
);
