// Control characters, line separators, and the marks that reorder the text around them.
const CONTROLS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
// eslint-disable-next-line no-control-regex -- escape sequences are what it is for
const ESCAPE_SEQUENCES = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b]*(?:\u0007|\u001b\\)?)/g;

export function hasControlCharacters(text: string): boolean {
  return text.search(CONTROLS) !== -1;
}

/** Text that a terminal shows on one line and cannot take for a command. */
export function printable(text: string): string {
  return text.replace(ESCAPE_SEQUENCES, '').replace(CONTROLS, ' ');
}

/** JSON escapes only the first 32 control characters by itself, and terminals obey others too. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(CONTROLS, (sign) =>
    sign === '\n' ? sign : `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** NFC. Sorting a run of accents takes the square of its length, and no language has more than 30. */
export function composed(text: string): string {
  return /\p{M}{31}/u.test(text) ? text : text.normalize('NFC');
}

/** The form in which two names are compared and searched. */
export function nameKey(name: string): string {
  return composed(name.trim()).toLowerCase();
}

/** At most so many characters. A cut is marked, and falls between words if one ends near it. */
export function shortened(text: string, most: number): string {
  const letters = Array.from(text);
  if (letters.length <= most) return text;
  const start = letters.slice(0, most).join('');
  return `${start.replace(/\s+\S{0,30}$|.$/u, '')}…`;
}

export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** One word of a command that a person may paste into a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Of a file as people save it: UTF-8, or from Windows tools UTF-16 with a byte order mark. */
export function encodingOf([first = 0, second = 0]: Uint8Array): string {
  return { 0xfffe: 'utf-16le', 0xfeff: 'utf-16be' }[first * 256 + second] ?? 'utf-8';
}

export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** Whether decoding has lost a character, as it does in a file with an older encoding. */
export function isMisread(text: string): boolean {
  return /[\0\ufffd]/.test(text);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** As "a, b and c". */
export function listed(words: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(words);
}

/** The first few, for a sentence that must stay short however many there are. */
export function firstFew(names: readonly string[]): string {
  return names.length > 4
    ? listed([...names.slice(0, 3), `${names.length - 3} more`])
    : names.join(', ');
}

export const NOT_ONE_LINE = 'The field must be one line of plain text.';

export function tooLong(most: number): string {
  return `The field cannot exceed ${most} characters in length.`;
}
