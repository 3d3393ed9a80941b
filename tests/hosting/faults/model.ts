/**
 * One thing that clients change, such as a site's cache mode, and the values that it may have by
 * what they were told. One client changes it at a time, so the order of its changes is known.
 *
 * - `recorded()` reads its value from the API, and `served()` from the real daemons.
 * - `next(present, random)` chooses another value, and `write(value)` asks for it.
 * - `removes(value)` says that a job gets there by removing things, and so can stop halfway.
 */
export class Fact {
  possible = new Set();
  history = [];

  constructor(name, ways) {
    Object.assign(this, { name }, ways);
  }

  async begin() {
    this.possible = new Set([await this.recorded()]);
  }

  /** A change whose answer was lost may have been made or not, and one that was refused or failed was not. */
  learn(outcome) {
    const { value, result } = outcome;
    this.history.push(outcome);
    this.halfRemoved = result !== 'acknowledged' && this.removes?.(value);
    if (result === 'acknowledged') this.possible = new Set([value]);
    if (result === 'unknown' || this.halfRemoved) this.possible.add(value);
  }

  /** What is wrong with finding this value in the records, if anything. */
  problemWith(recorded) {
    if (this.possible.has(recorded)) return undefined;
    return this.problem(`the records have ${recorded}, not ${[...this.possible].join(' or ')}`);
  }

  problem(text) {
    const last = this.history.slice(-4).map((outcome) => Object.values(outcome).join(' '));
    return `${this.name}: ${text}. Its last changes: ${last.join('; ')}`;
  }
}

/** Whether a record is there. `find` gives it, `add` makes it and `remove` is given it. */
export function presence(name, { find, add, remove, ...ways }) {
  return new Fact(name, {
    next: (present) => !present,
    async recorded() {
      const found = await find();
      this.lastFound = found ?? this.lastFound;
      return found !== undefined;
    },
    write(value) {
      return value ? add() : remove(this.lastFound);
    },
    ...ways,
  });
}
