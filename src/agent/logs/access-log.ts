import { SECOND } from '../../core/rules/dates.ts';
import type { Counter, Counts } from '../../core/rules/figures.ts';
import { logSockets } from '../relays.ts';
import type { Stack } from '../stack.ts';
import { receiveLines } from './receive-lines.ts';

const LINE =
  /^\S+_(?<site>\d+) (?<time>\d{1,10}) (?<ttfb>-?\d+) (?<dynamic>\S*) (?<cdn>\S*) (?<type>\S*) (?<rest>.*)/;
/** Quotes within the request are escaped, so the first bare one ends it. */
const ANSWER = /^(\S+)[^"]*"(?:[^"\\]|\\.)*" (-?\d+) (\d+) "(?:[^"\\]|\\.)*" "((?:[^"\\]|\\.)*)"/;
const END = / (\S+) (\S+) -?\d+ ms$/;

const TYPES: readonly [Counter, RegExp][] = [
  ['html', /html/],
  ['css', /css/],
  ['js', /script/],
  ['image', /^image/],
  ['font', /font/],
  ['json', /json/],
];

/** HAProxy writes odd bytes as `#XX`. Those that are not printable ASCII stay so. */
function unescaped(text: string): string {
  return text.replace(/\\(.)|#(2[23])/g, (_all, plain?: string, code?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (plain ?? ''),
  );
}

function take({ logs, counters, sites, traffic }: Stack, line: string): void {
  const { site, time, ttfb, dynamic, cdn, type = '', rest = '' } = LINE.exec(line)?.groups ?? {};
  const [siteId, at] = [Number(site), Number(time) * SECOND];
  if (!sites.get(siteId)) return;
  logs.append(siteId, 'access', [rest]);
  const [, address = '', status, size = 0, agent = ''] = ANSWER.exec(rest) ?? [];
  const bytes = Number(size);
  traffic.count(at, {
    sites: `${siteId}`,
    addresses: address.replace(/^::ffff:/, ''),
    userAgents: agent === '-' ? '' : unescaped(agent),
    requests: 1,
    dynamic: Number(dynamic === '1'),
    refused: Number(status === '403'),
    bytes,
  });
  const [, host = '', cache] = END.exec(rest) ?? [];
  const counts: Counts = {
    requests: 1,
    bytes,
    dynamic: Number(dynamic === '1'),
    hits: Number(cache === 'HIT'),
    misses: Number(cache === 'MISS'),
    // What the edge answers itself, such as a redirect, has no such time.
    ttfb: Math.max(Number(ttfb), 0),
    timed: Number(Number(ttfb) >= 0),
  };
  counts[TYPES.find(([, pattern]) => pattern.test(type))?.[0] ?? 'other'] = 1;
  counters.count(siteId, at, counts);
  if (cdn === 'own' || cdn === 'cloudflare') counters.countCdn(host, at, bytes);
}

/** Takes the edge's log, counts each line and hands it to its site's log. Gives the function that stops it. */
export function receiveAccessLog(stack: Stack): Promise<() => Promise<void>> {
  return receiveLines(logSockets(stack.machine, 'access').agent, (line) => take(stack, line));
}
