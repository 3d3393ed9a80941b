import type { Field } from '../../src/core/actions/action.ts';
import { siteSubject } from '../../src/core/actions/subjects.ts';
import { logsApi, type LogType } from '../../src/core/api/logs.ts';
import { EMPTY_LOG, followLog, LOG_CHOICES } from '../../src/core/client/logs.ts';
import { printable } from '../../src/core/rules/text.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { parameter, type Command, type CommandContext } from '../command.ts';
import { fieldParameters, readField } from '../input/fields.ts';
import { resolveTarget, subjectParameters } from '../input/targets.ts';
import { tell } from '../output/print.ts';

const TYPE_FIELD: Field = {
  name: 'type',
  label: 'The log',
  kind: 'choice',
  choices: LOG_CHOICES,
  initial: 'access',
};

async function logs(context: CommandContext): Promise<void> {
  const { given, io } = context;
  const type = (await readField(context, TYPE_FIELD)) as LogType | undefined;
  const { client } = await context.session();
  const { id: siteId } = await resolveTarget(context, siteSubject);
  const input = { siteId, type, q: textOf(given, 'search'), lines: textOf(given, 'lines') };
  // Visitors write much of a log, so nothing in it may act on the terminal.
  const onLines = (lines: readonly string[]): void =>
    void io.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
  if (given.follow)
    return followLog(client, input, { signal: new AbortController().signal, onLines });
  const { lines } = await client.call(logsApi.read, input);
  if (lines.length === 0) tell(io, EMPTY_LOG);
  onLines(lines);
}

export const commands: Command[] = [
  {
    name: 'logs',
    summary: "Print the end of a site's log",
    parameters: [
      ...subjectParameters(siteSubject, false),
      ...fieldParameters(TYPE_FIELD, false, false),
      parameter('--search <text>', 'Keep the lines that contain this text'),
      parameter('-n, --lines <count>', 'How many lines. Default: 100'),
      parameter('-f, --follow', 'Go on printing what comes, until Ctrl-C'),
    ],
    examples: [
      'panel logs --site my-shop --follow',
      'panel logs --site my-shop --type php --search fatal',
    ],
    run: logs,
  },
];
