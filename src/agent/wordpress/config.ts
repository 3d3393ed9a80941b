import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { DatabaseSpec, SiteSpec } from '../../host/specs.ts';
import { exitCode, outputOf, tailOf } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import { isWebAddress } from '../rewrite/address.ts';
import { Finder, type Move } from '../rewrite/moves.ts';
import { rewriteValue } from '../rewrite/values.ts';
import { HANDED_FOLDER, handToSite } from '../sandbox/site-config.ts';
import type { Stack } from '../stack.ts';
import configFile from './config-file.php?raw';
import configScript from './config.php?raw';

const REFUSED = 3;
const stated = z.string().nullable();
const configFacts = z.object({
  databaseName: stated,
  tablePrefix: z.string(),
  multisite: z.boolean(),
  home: stated,
  cookieDomain: stated,
  strings: z.array(z.base64()),
});

export interface WordpressConfig {
  databaseName?: string;
  tablePrefix: string;
  multisite: boolean;
  home?: string;
}

async function runStep(
  { machine, sandboxes }: Stack,
  spec: SiteSpec,
  [step, siteFolder]: ['read' | 'write', string],
  input = '',
): Promise<string> {
  await handToSite(machine, spec, {
    'config-file.php': configFile,
    'wordpress-config.php': configScript,
  });
  const php = ['-n', '-d', 'extension=tokenizer', '-d', 'display_errors=stderr'];
  const script = [`${HANDED_FOLDER}/wordpress-config.php`, step, siteFolder];
  const args = [...php, ...script, sitePaths(spec.key).site];
  const child = sandboxes.start(spec, { chore: true, program: machine.programs.php, args });
  child.stdin?.on('error', () => undefined).end(input);
  const [code, stdout, stderr] = await Promise.all([
    exitCode(child),
    child.stdout ? text(child.stdout) : '',
    tailOf(child.stderr),
  ]);
  if (code === REFUSED) throw new CustomerFault(stderr);
  return outputOf('Reading wp-config.php', { code, stdout, stderr });
}

async function factsOf(
  stack: Stack,
  spec: SiteSpec,
  siteFolder: string,
): Promise<z.output<typeof configFacts> | null> {
  return configFacts.nullable().parse(JSON.parse(await runStep(stack, spec, ['read', siteFolder])));
}

/** `siteFolder` is, or is about to become, the site's `site` folder. Only what the file states as plain text is known. */
export async function readWordpress(
  stack: Stack,
  spec: SiteSpec,
  siteFolder: string,
): Promise<WordpressConfig | undefined> {
  const facts = await factsOf(stack, spec, siteFolder);
  if (!facts) return undefined;
  const { tablePrefix, multisite } = facts;
  const home = facts.home ?? undefined;
  return {
    databaseName: facts.databaseName ?? undefined,
    tablePrefix,
    multisite,
    home: isWebAddress(home) ? home : undefined,
  };
}

/** As they are written, with their quotes. */
export async function configStrings(
  stack: Stack,
  spec: SiteSpec,
  siteFolder: string,
): Promise<string[]> {
  return (await factsOf(stack, spec, siteFolder))?.strings.map(atob) ?? [];
}

function loginOf({ name, password }: DatabaseSpec): Record<string, string> {
  return { DB_NAME: name, DB_USER: name, DB_PASSWORD: password, DB_HOST: 'localhost' };
}

/** Cookies for the old domain would let nobody sign in. Without one, they are for whichever host is asked. */
function cookiesAfter({ urls }: Move, domain: string | null): Record<string, string> {
  const covers = (url: string): boolean =>
    `.${new URL(url).hostname}`.endsWith(`.${domain?.replace(/^\./, '')}`);
  return domain && urls.some(({ to }) => !covers(to)) ? { COOKIE_DOMAIN: '' } : {};
}

/** Gives wp-config.php this database, and the move's addresses and paths. Does nothing where there is none. */
export async function pointWordpress(
  stack: Stack,
  spec: SiteSpec,
  siteFolder: string,
  database: DatabaseSpec | undefined,
  move: Move,
): Promise<void> {
  const facts = await factsOf(stack, spec, siteFolder);
  if (!facts) return;
  const finder = new Finder(move);
  const strings = Object.fromEntries(
    facts.strings.map((written) => [written, btoa(rewriteValue(finder, atob(written)).text)]),
  );
  const constants = {
    ...(database && loginOf(database)),
    ...cookiesAfter(move, facts.cookieDomain),
  };
  await runStep(stack, spec, ['write', siteFolder], JSON.stringify({ constants, strings }));
}
