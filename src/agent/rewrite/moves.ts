import { domainToUnicode } from 'node:url';

/** Where a site was and where it is now. A pair of URLs stands for every way to write that address. */
export interface Move {
  urls: { from: string; to: string }[];
  paths: { from: string; to: string }[];
}

/** All text here is bytes, one to a character, since a database holds more than valid UTF-8. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

interface Rule {
  /** What it finds, without a scheme. */
  readonly from: string;
  /** Its groups' names end in `id`, since all rules are one pattern. */
  pattern(id: number): string;
  replacement(slash: string, scheme?: string): string;
}

/** Plain, within JSON to any likely depth, URL-encoded once or twice, and as an HTML entity. */
const SLASH = String.raw`\\{0,31}/|%(?:25)?2[Ff]|\\u002[Ff]|&#x2[Ff];`;
const COLON = '(?::|%(?:25)?3[Aa]|&#x3[Aa];)';
const HOST_GOES_ON = String.raw`[\w@-]|%40|\.[A-Za-z0-9]|${COLON}\d`;
/** The bytes are those that start a letter in UTF-8, and not a quotation mark or a space. */
const NAME_GOES_ON = String.raw`[\w~\xc3-\xdf-]|\.\w|%(?:[Cc][3-9A-Fa-f]|[Dd])`;
/** A path starts after no part of a name, unless that is the end of an escape. */
const PATH_STARTS = String.raw`(?:(?<![\w.~\\\x80-\xff-])|(?<=\\[nrt]|%[0-7][0-9A-Fa-f]|\\u00[0-7][0-9A-Fa-f]))`;

function bytesOf(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

function inAnyCase(text: string): string {
  return literal(text).replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

function withSlashes(path: string, id: number): string {
  return literal(path).replaceAll('/', `\\k<slash${id}>`);
}

function trimmed(path: string): string {
  return path.replace(/\/+$/, '');
}

function decoded(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}

/** The colon that goes with this way to write a slash. */
function colonFor(slash: string): string {
  return slash.startsWith('%') ? slash.replace('2F', '3A').replace('2f', '3a') : ':';
}

function urlRule(host: string, port: string, folder: string, to: URL): Rule {
  const ports = port ? `${COLON}${port}` : `(?:${COLON}(?:80|443))?`;
  return {
    from: `${host}${port && `:${port}`}${folder}`,
    pattern: (id) =>
      `(?:(?<scheme${id}>${inAnyCase('http')}[sS]?${COLON})|(?<![A-Za-z]${COLON}\\\\{0,31}))` +
      `(?<slash${id}>${SLASH})\\k<slash${id}>${inAnyCase(host)}${ports}${withSlashes(folder, id)}` +
      `(?!${folder ? NAME_GOES_ON : HOST_GOES_ON})`,
    replacement: (slash, scheme) =>
      (scheme?.replace(/^https?/i, to.protocol.slice(0, -1)) ?? '') +
      `//${to.host}${trimmed(to.pathname)}`.replaceAll(':', colonFor(slash)).replaceAll('/', slash),
  };
}

/** Names and folders beyond ASCII are stored both as typed and as a browser sends them. */
function urlRules({ from, to }: Move['urls'][number]): Rule[] {
  const { hostname, port, pathname } = new URL(from);
  const hosts = new Set([hostname, bytesOf(domainToUnicode(hostname) || hostname)]);
  const folders = new Set([trimmed(pathname), bytesOf(decoded(trimmed(pathname)))]);
  return [...hosts].flatMap((host) =>
    [...folders].map((folder) => urlRule(host, port, folder, new URL(to))),
  );
}

function pathRules({ from, to }: Move['paths'][number]): Rule[] {
  const path = bytesOf(trimmed(from));
  const first = path.indexOf('/');
  if (first < 0) return [];
  const rule: Rule = {
    from: path,
    pattern: (id) =>
      `${PATH_STARTS}${literal(path.slice(0, first))}(?<slash${id}>${SLASH})` +
      `${withSlashes(path.slice(first + 1), id)}(?!${NAME_GOES_ON})`,
    replacement: (slash) => bytesOf(trimmed(to)).replaceAll('/', slash),
  };
  return [rule];
}

export function edited(text: string, edits: readonly Edit[]): string {
  let [result, done] = ['', 0];
  for (const edit of edits) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** Finds a move's addresses and paths in plain text. It makes one pass, so nothing is rewritten twice. */
export class Finder {
  private readonly rules: Rule[];
  private readonly pattern: RegExp;

  constructor({ urls, paths }: Move) {
    // The longest first, so that a sub-folder's own pair wins over its host's.
    this.rules = [...urls.flatMap(urlRules), ...paths.flatMap(pathRules)].sort(
      (a, b) => b.from.length - a.from.length,
    );
    const patterns = this.rules.map((rule, id) => rule.pattern(id));
    this.pattern = new RegExp(patterns.join('|') || '(?!)', 'g');
  }

  /** Text that holds none of these words, in any case, has nothing to find. No encoding changes them. */
  get clues(): string[] {
    const longestWord = ({ from }: Rule): string =>
      from.split(/[^\w.-]/).reduce((best, word) => (word.length > best.length ? word : best));
    return [...new Set(this.rules.map(longestWord))];
  }

  edits(text: string): Edit[] {
    return Array.from(text.matchAll(this.pattern), ({ 0: found, index, groups = {} }) => {
      const id = this.rules.findIndex((_, each) => groups[`slash${each}`]);
      const replacement = this.rules[id]?.replacement(
        groups[`slash${id}`] ?? '/',
        groups[`scheme${id}`],
      );
      return { start: index, end: index + found.length, text: replacement ?? found };
    });
  }
}
