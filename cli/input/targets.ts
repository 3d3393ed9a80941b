import type { Subject, Values } from '../../src/core/actions/action.ts';
import { flagName } from '../../src/core/actions/command-line.ts';
import { boltSubject, siteSubject } from '../../src/core/actions/subjects.ts';
import { NoMatchError, UsageError } from '../../src/terminal/errors.ts';
import { textOf } from '../../src/terminal/joined.ts';
import type { CommandContext } from '../command.ts';
import { readLink } from './link-file.ts';
import { IN_A_BOLT, IN_A_SITE } from './target-parameters.ts';

/** PANEL_SITE or PANEL_BOLT, then the link file. */
async function fallback(
  { io, session }: CommandContext,
  name: string,
): Promise<string | undefined> {
  if (name !== 'site' && name !== 'bolt') return undefined;
  const variable = io.env[`PANEL_${name.toUpperCase()}`];
  return variable || readLink(io.cwd(), (await session()).url)[name]?.toString();
}

export async function referenceTo(
  context: CommandContext,
  { key }: Subject<unknown>,
): Promise<string | undefined> {
  const name = flagName(key);
  return textOf(context.given, name) ?? fallback(context, name);
}

async function candidates<Row>(
  context: CommandContext,
  subject: Subject<Row>,
  reference: string,
  isField: boolean,
): Promise<Row[]> {
  const { client } = await context.session();
  const find = (within: Values): Promise<Row[]> => subject.find(client, reference.trim(), within);
  // What cannot be searched for exists only within its site, which must then be known.
  if (
    !isField &&
    IN_A_SITE.includes(subject.key) &&
    (context.given.site !== undefined || !subject.search || reference === '')
  ) {
    return find({ siteId: (await resolveTarget(context, siteSubject)).id });
  }
  if (!IN_A_BOLT.includes(subject.key)) return find({});
  if (!subject.search && subject.parent)
    return find({ boltId: (await resolveTarget(context, boltSubject)).id });
  // What is picked for a site is in that site's Bolt.
  if (isField && subject.impliedBySite)
    return find({ boltId: (await resolveTarget(context, siteSubject)).boltId });
  const inBolt = async (bolt: string): Promise<Row[]> => {
    const { id: boltId } = await lookUp(context, boltSubject, bolt);
    return (await find({ boltId })).filter((row) => (row as Values).boltId === boltId);
  };
  const named = textOf(context.given, 'bolt');
  if (named !== undefined) return inBolt(named);
  const found = await find({});
  const usual = found.length > 1 && (await fallback(context, 'bolt'));
  return usual ? inBolt(usual) : found;
}

/** Where a name is shared by design, as by a domain's old and new certificate. */
function likeliest<Row>(subject: Subject<Row>, rows: Row[], suits?: (row: Row) => boolean): Row[] {
  if (!subject.isInUse) return rows;
  const tests = [(row: Row) => suits?.(row), (row: Row) => subject.isInUse?.(row)];
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), rows);
}

export async function lookUp<Row>(
  context: CommandContext,
  subject: Subject<Row>,
  reference: string,
  { suits, isField = false }: { suits?: (row: Row) => boolean; isField?: boolean } = {},
): Promise<Row> {
  const rows = likeliest(subject, await candidates(context, subject, reference, isField), suits);
  const [first] = rows;
  if (first === undefined)
    throw new NoMatchError(
      reference ? `No ${subject.noun} matches "${reference}".` : `The site has no ${subject.noun}.`,
    );
  if (rows.length === 1) return first;
  const lines = rows.map((row) => `  ${subject.idOf(row)}  ${subject.describe(row)}`);
  throw new UsageError(
    [
      `${reference ? `"${reference}" could be` : 'The site has'} more than one ${subject.noun}. Give its id:`,
      ...lines,
    ].join('\n'),
  );
}

export async function resolveTarget<Row>(
  context: CommandContext,
  subject: Subject<Row>,
  suits?: (row: Row) => boolean,
): Promise<Row> {
  const reference = subject.isOwn ? '' : await referenceTo(context, subject);
  if (reference !== undefined) return lookUp(context, subject, reference, { suits });
  if (subject.impliedBySite) {
    if (await referenceTo(context, siteSubject)) return lookUp(context, subject, '');
    throw new UsageError(`Name the ${subject.noun}, or its site with --site.`);
  }
  const name = flagName(subject.key);
  throw new UsageError(
    `Name the ${subject.noun} with --${name}, set PANEL_${name.toUpperCase()}, or run \`panel link\`.`,
  );
}
