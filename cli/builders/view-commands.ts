import type { Fact, Identified, Subject, Values } from '../../src/core/actions/action.ts';
import { flagName } from '../../src/core/actions/command-line.ts';
import { parseInput, wholeNumber } from '../../src/core/api/inputs.ts';
import { listAll, type ListOperation } from '../../src/core/client/paging.ts';
import { filterInput } from '../../src/core/views/filters.ts';
import type { View } from '../../src/core/views/view.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { fieldParameters, readFields } from '../input/fields.ts';
import { exampleTarget, subjectFlag, subjectParameters } from '../input/target-parameters.ts';
import { lookUp, referenceTo, resolveTarget } from '../input/targets.ts';
import { OUTPUT_FLAGS, printFacts, printRow, printRows, wantsData } from '../output/print.ts';

interface Listing<Row> {
  readonly name: string;
  readonly operation: ListOperation<Row>;
  readonly view: View<Row>;
  /** The operation's own if absent. */
  readonly summary?: string;
  readonly fixed?: Values;
  /** What the list may be narrowed to. */
  readonly within?: readonly Subject<unknown>[];
  /** What must be named, for a list that exists only within one. */
  readonly of?: Subject<unknown>;
  /** For lists that only grow. */
  readonly defaultLimit?: number;
  readonly examples?: readonly string[];
}

const SEARCH_FLAG = parameter('--search <text>', 'Keep the rows that contain this text');
const SORT_FLAGS = [
  parameter('--sort <by>', 'Order by name or by age', ['title', 'date']),
  parameter('--desc', 'Reverse the order'),
];

async function scopeOf(
  context: CommandContext,
  subjects: readonly Subject<unknown>[],
): Promise<object> {
  const scope: Record<string, number> = {};
  const isNamed = ({ key }: Subject<unknown>): boolean =>
    context.given[flagName(key)] !== undefined;
  // What is named on the command line is not narrowed further by a fallback.
  for (const subject of subjects.some(isNamed) ? subjects.filter(isNamed) : subjects) {
    const reference = await referenceTo(context, subject);
    if (reference !== undefined)
      scope[subject.key] = subject.idOf(await lookUp(context, subject, reference));
  }
  return scope;
}

export function listCommand<Row extends Identified>(listing: Listing<Row>): Command {
  const { name, operation, view, of, within = [], defaultLimit } = listing;
  const { filters = [] } = view;
  const named =
    of &&
    `${['siteId', 'boltId'].includes(of.key) ? ` --${flagName(of.key)}` : ''} ${exampleTarget(of)}`;
  return {
    name,
    summary: listing.summary ?? operation.summary,
    parameters: [
      ...(of ? subjectParameters(of, false) : within.map(subjectFlag)),
      view.needsSearch ? parameter('<search>', 'What to look for') : SEARCH_FLAG,
      ...filters.flatMap((field) => fieldParameters(field, false, false)),
      ...('sort' in operation.input.shape ? SORT_FLAGS : []),
      parameter(
        '--limit <count>',
        `Print at most this many${defaultLimit ? `. Default: ${defaultLimit}` : ''}`,
      ),
      ...OUTPUT_FLAGS,
    ],
    examples:
      listing.examples ?? ['', ' --json'].map((more) => `panel ${name}${named ?? ''}${more}`),
    async run(context) {
      const { given } = context;
      const typedLimit = textOf(given, 'limit');
      const limit =
        typedLimit === undefined
          ? defaultLimit
          : parseInput(wholeNumber(1, 1e9, '--limit takes a number of at least 1.'), typedLimit);
      const { client } = await context.session();
      const filter = {
        ...filterInput(view, await readFields(context, filters)),
        ...listing.fixed,
        q: given.search,
        sort: given.sort,
        direction: given.desc ? 'desc' : undefined,
      };
      const rows = await listAll(
        client,
        operation,
        {
          ...filter,
          ...(of
            ? { [of.key]: of.idOf(await resolveTarget(context, of)) }
            : await scopeOf(context, within)),
        },
        limit,
      );
      const empty = given.search ? 'Nothing matches.' : view.empty;
      await printRows(context, { view: { ...view, empty }, asStaff: client.asStaff }, rows);
    },
  };
}

export function showCommand<Row extends Identified>(
  name: string,
  subject: Subject<Row>,
  view: View<Row>,
  more?: (row: Row) => Fact[],
): Command {
  const example = `panel ${name}${subject.isOwn ? '' : ` ${exampleTarget(subject)}`}`;
  return {
    name,
    summary: `Show a ${subject.noun}`,
    parameters: [...subjectParameters(subject, true), ...OUTPUT_FLAGS],
    examples: [example, `${example} --json`],
    async run(context) {
      const { asStaff } = (await context.session()).client;
      const row = await resolveTarget(context, subject);
      await printRow(context, { view, asStaff }, row);
      if (more && !wantsData(context)) await printFacts(context.io, more(row));
    },
  };
}
