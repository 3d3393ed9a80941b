import { countOf, printable } from '../../core/rules/text.ts';
import { MEBIBYTE } from '../../core/rules/units.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { linesOf } from '../../system/lines.ts';

const LONGEST_LINE = 1000;
const FIRST_LINES = 2000;
const LAST_LINES = 100;
/** Shorter values, such as "1" or "prod", are settings, and hiding them would garble the log. */
const SHORTEST_SECRET = 8;

function hider({ variables, databases, identity }: SiteSpec): (line: string) => string {
  const secrets = [
    ...variables.flatMap(({ value }) => value.split(/\r?\n/)),
    ...databases.map(({ password }) => password),
    identity?.apiKey ?? '',
  ]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return (line) => secrets.reduce((text, secret) => text.replaceAll(secret, '***'), line);
}

/** Passes on a build's output as it comes, without the site's secrets. Of a long one, only both ends. */
export async function relayOutput(
  spec: SiteSpec,
  output: AsyncIterable<Buffer>,
  say: (line: string) => void,
): Promise<void> {
  const hide = hider(spec);
  const last: string[] = [];
  let count = 0;
  for await (const bytes of linesOf(output, MEBIBYTE)) {
    // A progress bar redraws its line, and its last state is enough.
    const line = printable(hide(bytes.toString()).trimEnd().split('\r').at(-1) ?? '').slice(
      0,
      LONGEST_LINE,
    );
    if (line.trim() === '') continue;
    if (++count <= FIRST_LINES) say(line);
    else if (last.push(line) > LAST_LINES) last.shift();
  }
  const leftOut = count - FIRST_LINES - last.length;
  if (leftOut > 0) say(`(${countOf(leftOut, 'line')} left out)`);
  last.forEach(say);
}
