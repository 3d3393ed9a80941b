// WordPress and the vulnerability feeds order versions by PHP's `version_compare`, so we do too,
// with its oddities: 1.0 is older than 1.0.0, and 1.0-foo is older than 1.0-dev.

/** Stands for any number where one is compared with a word. */
const NUMBER = '#';
const WORD_RANKS = Object.entries({ dev: 1, a: 2, b: 3, RC: 4, rc: 4, [NUMBER]: 5, p: 6 });
const LARGEST_NUMBER = 2n ** 63n - 1n;

function isDigit(text: string): boolean {
  return /^\d/.test(text);
}

/** Numbers and words, however they were parted. PHP reads bytes, not characters. */
function partsOf(version: string): string[] {
  if (version.startsWith(NUMBER)) return version.split('.');
  const [first = '', ...signs] = Array.from(new TextEncoder().encode(version), (byte) =>
    String.fromCharCode(byte),
  );
  let [text, previous] = [first, first];
  for (const sign of signs) {
    const changesKind = previous !== '.' && isDigit(previous) !== isDigit(sign);
    const isKept = /[a-z\d]/i.test(sign) || (changesKind && !'.-_+'.includes(sign));
    if ((changesKind || !isKept) && !text.endsWith('.')) text += '.';
    if (isKept) text += sign;
    previous = sign;
  }
  return text.split('.');
}

function rankOf(part: string): number {
  return WORD_RANKS.find(([word]) => (isDigit(part) ? NUMBER : part).startsWith(word))?.[1] ?? 0;
}

function numberOf(part: string): bigint {
  const number = BigInt(/^\d+/.exec(part)?.[0] ?? 0);
  return number > LARGEST_NUMBER ? LARGEST_NUMBER : number;
}

function compareParts(a: string, b: string): number {
  return Math.sign(
    isDigit(a) && isDigit(b) ? Number(numberOf(a) - numberOf(b)) : rankOf(a) - rankOf(b),
  );
}

/** What one version has beyond the other's end makes it newer, unless it is a word such as "beta". */
function weightOf(rest: readonly string[]): number {
  const text = rest.join('.');
  return isDigit(text) ? 1 : compareVersions(text, NUMBER);
}

/** -1 if `a` is the older, 1 if it is the newer, and otherwise 0. */
export function compareVersions(a: string, b: string): number {
  if (a === '' || b === '') return Math.sign(a.length - b.length);
  const [left, right] = [partsOf(a), partsOf(b)];
  let at = 0;
  const goesOn = (parts: string[]): boolean => at < parts.length - 1 || Boolean(parts[at]);
  for (; goesOn(left) && goesOn(right); at++) {
    const order = compareParts(left[at] ?? '', right[at] ?? '');
    if (order !== 0) return order;
  }
  if (at < left.length) return weightOf(left.slice(at));
  return at < right.length ? 0 - weightOf(right.slice(at)) : 0;
}

/** By as many parts as the version has, since a site's PHP is known as 8.2. What is unknown falls short of nothing. */
export function fallsShortOf(version: string, required: string): boolean {
  const comparable = required.split('.').slice(0, version.split('.').length).join('.');
  return isDigit(required) && version !== '' && compareVersions(version, comparable) < 0;
}

export interface VersionRange {
  /** Null is no bound. */
  readonly from: string | null;
  readonly fromInclusive: boolean;
  readonly to: string | null;
  readonly toInclusive: boolean;
}

/** An empty version is unknown, and lies only in a range that holds them all. */
export function isInRange(
  version: string,
  { from, fromInclusive, to, toInclusive }: VersionRange,
): boolean {
  if (version === '') return from === null && to === null;
  const isAbove = from === null || compareVersions(version, from) >= (fromInclusive ? 0 : 1);
  return isAbove && (to === null || compareVersions(to, version) >= (toInclusive ? 0 : 1));
}

export function rangeText({ from, fromInclusive, to, toInclusive }: VersionRange): string {
  if (from !== null && from === to) return from;
  const bounds = [
    from !== null && `${fromInclusive ? '>=' : '>'} ${from}`,
    to !== null && `${toInclusive ? '<=' : '<'} ${to}`,
  ];
  return bounds.filter(Boolean).join(', ') || 'all versions';
}
