import { posix } from 'node:path';
import { SECOND } from '../../core/rules/dates.ts';
import { MEBIBYTE } from '../../core/rules/units.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { openPage } from '../going-live/visit.ts';
import type { Machine } from '../machine.ts';

/** A cookie that the cache does not know makes it pass the request on to PHP. */
const UNCACHED = { cookie: 'panel_update_check=1' };

/** A site compiles all of its code anew for the first request after an update. */
const PATIENCE = 45 * SECOND;
const MOST_BYTES = 8 * MEBIBYTE;

export interface Answer {
  readonly path: string;
  /** Null if nothing came. */
  readonly status: number | null;
  /** It came from the site, and not from a rule of the edge. */
  readonly isOwn: boolean;
  readonly isBlank: boolean;
  /** PHP that dies halfway through a page has sent its 200 already. */
  readonly isWholePage: boolean;
}

function wordpressPath(core: string, file: string): string {
  return encodeURI(posix.join('/', core, file));
}

async function answerAt(
  machine: Machine,
  spec: SiteSpec,
  path: string,
  signal: AbortSignal,
): Promise<Answer> {
  try {
    const patience = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]);
    const { response } = await openPage(machine, spec, path, patience, UNCACHED);
    let text = '';
    for await (const chunk of response.setEncoding('latin1'))
      if ((text += String(chunk)).length > MOST_BYTES) break;
    return {
      path,
      status: response.statusCode ?? null,
      isOwn: 'x-cache' in response.headers,
      isBlank: text.trim() === '',
      isWholePage: /<\/html>/i.test(text) && !text.includes('<body id="error-page">'),
    };
  } catch {
    signal.throwIfAborted();
    return { path, status: null, isOwn: false, isBlank: true, isWholePage: false };
  }
}

/** The front, the sign-in page, and a script that loads plugins' admin code with nobody signed in. */
export async function answersOf(
  machine: Machine,
  spec: SiteSpec,
  core: string,
  signal: AbortSignal,
): Promise<Answer[]> {
  const paths = new Set([
    '/',
    ...['', 'wp-login.php', 'wp-admin/admin-ajax.php'].map((file) => wordpressPath(core, file)),
  ]);
  const answers = [];
  for (const path of paths) answers.push(await answerAt(machine, spec, path, signal));
  return answers;
}

function pageName({ path }: Answer): string {
  return path === '/' ? 'the front page' : path;
}

function statusText(answer: Answer): string {
  return `${pageName(answer)} ${answer.status === null ? 'did not answer' : `answered ${answer.status}`}`;
}

/** Runs WordPress's database upgrade, as its own updater does. Says so if that has not gone through. */
export async function upgradeDatabase(
  machine: Machine,
  spec: SiteSpec,
  core: string,
  signal: AbortSignal,
): Promise<string | null> {
  const path = wordpressPath(core, 'wp-admin/upgrade.php');
  const answer = await answerAt(machine, spec, `${path}?step=upgrade_db`, signal);
  if (answer.status === 200) return null;
  return `Its database upgrade did not finish, since ${statusText({ ...answer, path })}. Sign in to WordPress, which offers it again if it is needed.`;
}

/** Undefined if these answers are good enough to tell a broken site by. */
export function whyUnjudgeable(answers: readonly Answer[]): string | undefined {
  if (answers.some(({ status, isOwn }) => isOwn && status !== null && status < 400))
    return undefined;
  return `An update could not be checked, since the site does not answer as it is: ${answers.map(statusText).join(', ')}.`;
}

function worsening(before: Answer, after: Answer): string | undefined {
  const [was, is] = [before.status ?? 500, after.status ?? 500];
  if (was >= 500) return undefined;
  if (is >= 500 || (is >= 400 && was < 400)) return `${statusText(after)}, and ${was} before.`;
  if (was !== 200 || is !== 200) return undefined;
  if (after.isBlank && !before.isBlank) return `${pageName(after)} was blank.`;
  return before.isWholePage && !after.isWholePage
    ? `${pageName(after)} broke off halfway.`
    : undefined;
}

/** The first thing that worked before and does not now. */
export function whatBroke(before: readonly Answer[], after: readonly Answer[]): string | undefined {
  return after.map((answer, index) => worsening(before[index] ?? answer, answer)).find(Boolean);
}
