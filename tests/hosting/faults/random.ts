import { createHash } from 'node:crypto';

/** Choices that depend on the seed alone. Each client has its own, so timing changes none of them. */
export function randomOf(seed) {
  let count = 0;
  const below = (limit) =>
    createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() % limit;
  const shuffle = (items) => {
    const left = [...items];
    return items.map(() => left.splice(below(left.length), 1)[0]);
  };
  return {
    below,
    shuffle,
    pick: (items) => items[below(items.length)],
    fork: () => randomOf(`${seed} ${count++}`),
    deal(items, hands) {
      const deck = shuffle(items);
      return Array.from({ length: hands }, (_, hand) =>
        deck.filter((_, at) => at % hands === hand),
      );
    },
  };
}
