const NAME = String.raw`(?:\x60[^\x60]*\x60|'[^']*'|"[^"]*"|[\w.%$-]+)`;
const IDENTIFIER = String.raw`(?:\x60[^\x60]*\x60|[\w$]+)`;

/** Comments, names and the start of a string are matched too, so that nothing within them is taken for code. */
const FOREIGN = [
  String.raw`(?<definer>\bDEFINER\s*=\s*${NAME}@${NAME})`,
  String.raw`'?(?<collation>\butf8mb4_(?:\w+_)?0900_\w+)'?`,
  String.raw`(?<quote>['"])|--\s.*|#.*|/\*(?!M?!)[^]*?\*/`,
  String.raw`(?<qualifier>${IDENTIFIER})\.${IDENTIFIER}(?<more>\.${IDENTIFIER}|\()?|${IDENTIFIER}`,
].join('|');

/** After these, `a.b` is a database's table or routine. Elsewhere it is a table's column. */
const BEFORE_OBJECT =
  /\b(FROM|(STRAIGHT_)?JOIN|INTO|CALL|REFERENCES|TABLE|VIEW|TRIGGER|PROCEDURE|EXISTS|(?<!KEY\s)UPDATE|(INSERT|UPDATE|DELETE)\s+ON)[\s(]+$/i;

export function lineEndsOf(text: string): string {
  return text.replace(/[^\n]/g, '');
}

/** A pattern for the whole string would overflow the stack on a long one. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== text[start]) at += text[at] === '\\' ? 2 : 1;
  return at + 1;
}

function replacementOf(found: RegExpExecArray, source?: string): string {
  const { 0: whole, index, input, groups: { definer, collation, qualifier, more } = {} } = found;
  if (definer) return lineEndsOf(definer);
  if (collation) {
    const nearest = /_(bin|cs|ks)$/i.test(collation) ? 'utf8mb4_bin' : 'utf8mb4_unicode_520_ci';
    return whole.replace(collation, nearest);
  }
  if (!qualifier || qualifier.replaceAll('`', '') !== source) return whole;
  const isDatabase =
    more !== undefined || BEFORE_OBJECT.test(input.slice(Math.max(0, index - 99), index));
  return isDatabase ? whole.slice(qualifier.length + 1) : whole;
}

/**
 * Whoever imports becomes the definer, MySQL 8's collations become their nearest here, and names
 * lose the `source` database that they were in.
 */
export function withoutForeign(statement: string, source?: string): string {
  const pattern = new RegExp(FOREIGN, 'gi');
  let [adapted, done] = ['', 0];
  for (let found = pattern.exec(statement); found; found = pattern.exec(statement)) {
    if (found.groups?.quote) pattern.lastIndex = endOfString(statement, found.index);
    const replacement = replacementOf(found, source);
    if (replacement === found[0]) continue;
    adapted += statement.slice(done, found.index) + replacement;
    done = pattern.lastIndex;
  }
  return adapted + statement.slice(done);
}
