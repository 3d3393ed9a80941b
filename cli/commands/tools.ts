import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { parameter, SHELLS, type Command, type CommandContext } from '../command.ts';
import { LINK_FILE, type Link } from '../input/link-file.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { tell } from '../output/print.ts';
import { apiCommand } from './api.ts';
import { openCommand } from './open.ts';

async function linkTarget(context: CommandContext): Promise<[Link, string]> {
  if (context.given.site !== undefined) {
    const site = await resolveTarget(context, siteSubject);
    return [{ site: site.id, bolt: site.boltId }, `the site ${site.title}`];
  }
  if (context.given.bolt === undefined)
    throw new UsageError('Name what to link with --site or --bolt.');
  const bolt = await resolveTarget(context, boltSubject);
  return [{ bolt: bolt.id }, `the Bolt ${bolt.name}`];
}

async function link(context: CommandContext): Promise<void> {
  const { url } = await context.session();
  const [target, name] = await linkTarget(context);
  await writeFile(
    join(context.io.cwd(), LINK_FILE),
    `${JSON.stringify({ url, ...target }, null, 2)}\n`,
  );
  tell(context.io, `Commands in this folder now default to ${name}. That is kept in ${LINK_FILE}.`);
}

export const commands: Command[] = [
  {
    name: 'link',
    summary: 'Make a site or Bolt the default for this folder',
    parameters: subjectParameters(siteSubject, true),
    examples: ['panel link --site my-shop'],
    run: link,
  },
  openCommand,
  apiCommand,
  {
    name: 'completion',
    summary: 'Print a completion script for your shell',
    parameters: [parameter('<shell>', 'The shell', SHELLS)],
    examples: ['source <(panel completion bash)'],
    // Reached only behind other flags. Otherwise the program answers from the manifest alone.
    run: () => Promise.reject(new UsageError('Give `completion` as the first word.')),
  },
];
