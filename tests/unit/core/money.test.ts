import fc from 'fast-check';
import { expect, test } from 'vitest';
import { centsIn, share } from '../../../src/core/rules/money.ts';

test.each([
  ['29', 2900],
  [' 29.5 ', 2950],
  ['29,50', 2950],
  ['$1,299.00', 129900],
  ['1.299,05 €', 129905],
  ['1 299', 129900],
  ['-3', -300],
  ['29.505', undefined],
  ['1e3', undefined],
  ['', undefined],
])('%j is %s cents', (text, cents) => {
  expect(centsIn(text)).toBe(cents);
});

test('a credit mirrors its charge, in whole coins', () => {
  const mirrors = fc.property(
    fc.integer({ min: 0, max: 1e11 }),
    fc.integer({ min: 0, max: 366 }),
    (amount, days) => {
      expect(share(amount, days, 366, 'USD') + share(-amount, days, 366, 'USD')).toBe(0);
      expect(share(amount, days, 366, 'JPY') % 100).toBe(0);
    },
  );
  fc.assert(mirrors, { seed: 8 });
});
