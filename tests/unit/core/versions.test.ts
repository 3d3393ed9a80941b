import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import {
  compareVersions,
  fallsShortOf,
  isInRange,
  rangeText,
} from '../../../src/core/rules/versions.ts';

const JUDGE =
  'echo json_encode(array_map(fn($pair) => version_compare(...$pair), json_decode(stream_get_contents(STDIN))));';

const piece = fc.oneof(
  { weight: 6, arbitrary: fc.nat(11).map(String) },
  { weight: 6, arbitrary: fc.constant('.') },
  {
    weight: 4,
    arbitrary: fc.constantFrom(
      ...'- _ + dev alpha a beta b RC rc Rc pl p patch v x # 00 007'.split(' '),
    ),
  },
  {
    weight: 1,
    arbitrary: fc.constantFrom(
      ' ',
      '*',
      '~',
      'é',
      '版',
      '9223372036854775807',
      '99999999999999999999',
    ),
  },
);
const version = fc.array(piece, { maxLength: 7, size: 'max' }).map((pieces) => pieces.join(''));

describe('compareVersions', () => {
  it("agrees with PHP's version_compare", () => {
    // A shared start takes the comparison past the first part.
    const pair = fc
      .tuple(version, version, version, fc.boolean())
      .map(([start, a, b, shares]) => (shares ? [start + a, start + b] : [a, b]));
    const pairs = fc.sample(pair, { numRuns: 30_000, seed: 10 });
    const expected = JSON.parse(
      execFileSync('php', ['-n', '-r', JUDGE], { input: JSON.stringify(pairs), encoding: 'utf8' }),
    );
    expect(new Set(expected)).toEqual(new Set([-1, 0, 1]));
    const differing = pairs
      .map(([a, b], at) => ({ a, b, php: expected[at] }))
      .filter(({ a, b, php }) => compareVersions(a, b) !== php);
    expect(differing.slice(0, 10)).toEqual([]);
  });
});

describe('a range', () => {
  const range = { from: '1.2', fromInclusive: true, to: '1.10', toInclusive: false };

  it('holds what lies between its bounds', () => {
    const held = (of) =>
      ['', '1.2-beta', '1.2', '1.9', '1.10-RC1', '1.10', '2'].filter((each) => isInRange(each, of));
    expect(held(range)).toEqual(['1.2', '1.9', '1.10-RC1']);
    expect(held({ ...range, fromInclusive: false, toInclusive: true })).toEqual([
      '1.9',
      '1.10-RC1',
      '1.10',
    ]);
    expect(held({ ...range, from: null, to: null })).toHaveLength(7);
  });

  it('is put into words', () => {
    expect(
      [
        range,
        { ...range, from: null },
        { ...range, to: '1.2' },
        { ...range, from: null, to: null },
      ].map(rangeText),
    ).toEqual(['>= 1.2, < 1.10', '< 1.10', '1.2', 'all versions']);
  });
});

it('judges a requirement by the parts that are known', () => {
  expect(
    ['8.2.5', '8.3', '8.10', '7.4', '', 'any'].filter((required) => fallsShortOf('8.2', required)),
  ).toEqual(['8.3', '8.10']);
});
