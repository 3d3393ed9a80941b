// Names as a cloud has them: each has a word of its own, and most share another with many.

const words = (text) => text.trim().split(/\s+/);

/** None is the start of another, so that three of them in a row always make another word. */
const SYLLABLES = words(`
  al an ar ba bel bri ca cor da del en fa fi gra ha hol in ja ka kin la lin lu ma mer
  mo na nor o pa pe qui ra ri ro sa sol sta ta ter tri ul va ven wes xa zen`);

/** The earlier, the more often. */
export const TRADES = words(`
  shop blog staging studio media design group dental travel law cafe consulting fitness
  photography homes clinic bakery motors school garden music books hotel salon church
  plumbing foundation academy marketing wines yoga events roofing insurance kitchen sports
  gallery logistics brewery florist`);

/** Of the nth record, in another order than the ids. Its `brand` is one of a kind up to 100,000. */
export function namesOf(n) {
  const [number, { length }] = [(n * 7919) % 100_003, SYLLABLES];
  const brand = [1, length, length ** 2]
    .map((place) => SYLLABLES[Math.floor(number / place) % length])
    .join('');
  const trade = TRADES[Math.floor(((n * 0.618034) % 1) ** 2 * TRADES.length)];
  const parts = n % 5 === 0 ? [trade, brand] : [brand, trade];
  return {
    brand,
    name: parts.map((word) => word[0].toUpperCase() + word.slice(1)).join(' '),
    stem: parts.join('').slice(0, 6),
    domain: `${parts.join(n % 3 === 0 ? '-' : '')}.example.${['com', 'com', 'org', 'net'][n % 4]}`,
  };
}
