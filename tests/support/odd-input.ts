import { runInNewContext } from 'node:vm';
import fc from 'fast-check';

/** `TEST_EFFORT=20` tries twenty times as much. */
export const EFFORT = Number(process.env.TEST_EFFORT ?? 1);

const SIGNS = [...' \t\r\n\0"\'`\\/*.,;:=?#%@-_+<>[]{}()&$!~0é🙂\ufeff\u200b\u202e', '\ud800'];
const WORDS = ['__proto__', 'constructor', '9'.repeat(25), '-1', '1e999', '%zz', '..', '\r\n'];

const ODD_TEXTS = [
  ...['', ' ', 'a\0b', 'lone \ud800 half', "100%_\\'", '__proto__', 'constructor', 'İß🙂'],
  ...['0', '-1', '1e21', '2147483647', '9'.repeat(25), 'x'.repeat(250), 'x'.repeat(9000)],
  ...['0000-01-01', '9999-12-31', '2027-02-30', '0000-00', '9999-12', '9999-12-31T23:59:59Z'],
];

export const ODD_VALUES = [
  ...ODD_TEXTS,
  ...[null, true, false, 0, -1, 0.5, 2 ** 31 - 1, 2 ** 31, 1e11, 2 ** 53 - 1, 1e308],
  ...[[], [[]], [null], [1, 1], [2 ** 31 - 1], ['a\0b', '\ud800'], {}, { toString: 1 }],
  JSON.parse('{"__proto__": {"id": 1}, "constructor": 1}'),
];

/** The samples with a few pieces cut out, put in or repeated, which gets further than pure noise. */
export function mangled(...samples) {
  const piece = fc.oneof(fc.constantFrom('', ...SIGNS, ...WORDS), fc.string({ unit: 'binary' }));
  const edit = fc.tuple(fc.nat(9999), fc.nat(6), piece, fc.boolean());
  const apply = (text, [place, length, added, repeats]) => {
    const at = place % (text.length + 1);
    return (
      text.slice(0, at + (repeats ? length : 0)) + added + text.slice(at + (repeats ? 0 : length))
    );
  };
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 }))
    .map(([sample, edits]) => edits.reduce(apply, sample));
}

export function forAll(arbitrary, check, runs = 200) {
  const property = fc.asyncProperty(arbitrary, async (value) => void (await check(value)));
  return fc.assert(property, { seed: 1, numRuns: runs * EFFORT });
}

/** What makes a careless pattern, sort or search start again at each character. */
export function longRuns(length, units = [' ', 'a', '1', '.', '/', 'a,', '\u0301\u0316']) {
  const runs = units.map((unit) => `a${unit.repeat(length / unit.length)}!`);
  return [...runs, Array.from({ length: length / 8 }, (_none, n) => `p${n}`).join()];
}

/** A test's own time-out cannot stop code that never yields. */
export function unlessItHangs(work) {
  return runInNewContext('work()', { work }, { timeout: 20_000 });
}

/** The ways in which editors and shells save a text. */
export const SAVED = {
  'as it is': (text) => Buffer.from(text),
  'with CRLF': (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'with a byte order mark': (text) => Buffer.from(`\ufeff${text}`),
  'in UTF-16': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'in big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'with stray spaces and lines': (text) => Buffer.from(`\n${text.replaceAll('\n', ' \t\n')}\n`),
  'with no last line end': (text) => Buffer.from(text.trimEnd()),
};
