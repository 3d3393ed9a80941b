import { line } from './names.ts';
import { tooLong } from './text.ts';

/** One of each family of browsers that people use. */
const BROWSERS = [
  '(Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36 Edg/140.0.0.0',
  '(Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36',
  '(Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15',
  '(iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1',
  '(X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0',
].map((rest) => `Mozilla/5.0 ${rest}`.toLowerCase());

export const LONGEST_AGENT_PATTERN = 255;

export const agentPattern = line('The user agent cannot be empty.').max(
  LONGEST_AGENT_PATTERN,
  tooLong(LONGEST_AGENT_PATTERN),
);

/** What a user agent must hold, in this order and in any letter case. `*` and `.*` stand for anything. */
export function patternPieces(pattern: string): string[] {
  return pattern
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .split(/\.?\*/)
    .filter(Boolean);
}

function holdsInOrder(text: string, [first, ...rest]: readonly string[]): boolean {
  if (first === undefined) return true;
  const at = text.indexOf(first);
  return at !== -1 && holdsInOrder(text.slice(at + first.length), rest);
}

/** Whether it matches an ordinary browser, or is the whole user agent of another version of one. */
export function matchesBrowsers(pattern: string): boolean {
  const anyVersion = (text: string): string => text.replace(/\d[\d._]*/g, '0');
  const pieces = patternPieces(pattern.trim());
  return BROWSERS.some(
    (browser) =>
      holdsInOrder(browser, pieces) ||
      (/[a-z]/.test(pieces.join('')) && holdsInOrder(anyVersion(browser), pieces.map(anyVersion))),
  );
}
