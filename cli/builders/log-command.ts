import type { Field, Subject } from '../../src/core/actions/action.ts';
import { EMPTY_LOG, followLog, type LogSource } from '../../src/core/client/logs.ts';
import { printable } from '../../src/core/rules/text.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { parameter, type Command, type CommandHelp } from '../command.ts';
import { fieldParameters, readField } from '../input/fields.ts';
import { subjectParameters } from '../input/target-parameters.ts';
import { resolveTarget } from '../input/targets.ts';
import { tell } from '../output/print.ts';

interface LogReader extends Pick<CommandHelp, 'name' | 'summary' | 'examples'> {
  readonly subject: Subject<unknown>;
  sourceOf(id: number): LogSource;
}

export function logCommand({ subject, sourceOf, ...help }: LogReader): Command {
  const { key, choices } = sourceOf(0);
  const which: Field = {
    name: key,
    label: 'The log',
    kind: 'choice',
    choices,
    initial: choices[0]?.value,
  };
  return {
    ...help,
    parameters: [
      ...subjectParameters(subject, false),
      ...fieldParameters(which, false, false),
      parameter('--search <text>', 'Keep the lines that contain this text'),
      parameter('-n, --lines <count>', 'How many lines. Default: 100'),
      parameter('-f, --follow', 'Go on printing what comes, until Ctrl-C'),
    ],
    async run(context) {
      const { given, io } = context;
      const query = {
        [key]: await readField(context, which),
        q: textOf(given, 'search'),
        lines: textOf(given, 'lines'),
      };
      const { client } = await context.session();
      const source = sourceOf(subject.idOf(await resolveTarget(context, subject)));
      // Visitors write much of a log, so nothing in it may act on the terminal.
      const onLines = (lines: readonly string[]): void =>
        void io.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
      if (given.follow)
        return followLog(client, source, query, { signal: new AbortController().signal, onLines });
      const { lines } = await client.call(source.operation, { ...source.within, ...query });
      if (lines.length === 0) tell(io, EMPTY_LOG);
      onLines(lines);
    },
  };
}
