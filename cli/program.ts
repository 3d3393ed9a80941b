import { Argument, Command, CommanderError, Option } from 'commander';
import type { Io } from '../src/terminal/io.ts';
import type { Given } from '../src/terminal/joined.ts';
import { EXIT, type Parameter } from './command.ts';
import type { Manifest } from './manifest.ts';

type Entry = Manifest['commands'][number];

export interface Invocation extends Pick<Entry, 'area' | 'name'> {
  readonly given: Given;
}

const CONTEXT_FLAG = ['--context <name>', 'Use this context, not the current one'] as const;
const AS_FLAG = ['--as <customer>', 'For staff: act for this customer'] as const;

const FIRST_STEPS = [
  'panel serve --demo',
  'panel bolts create my-shop --wordpress',
  'panel exec --site my-shop -- ls',
];

function examplesText(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`;
}

function addParameter(command: Command, { syntax, description, choices }: Parameter): void {
  const added = syntax.startsWith('-')
    ? new Option(syntax, description)
    : new Argument(syntax, description);
  // Shown and completed, but not enforced here: the shared rule gives the message.
  added.argChoices = choices && [...choices];
  if (added instanceof Option) command.addOption(added);
  else command.addArgument(added);
}

function groupFor(manifest: Manifest, program: Command, words: readonly string[]): Command {
  return words.reduce((parent, word, depth) => {
    const name = words.slice(0, depth + 1).join(' ');
    const examples = (): string[] =>
      manifest.commands
        .filter((c) => c.name.startsWith(`${name} `))
        .flatMap((c) => c.examples.slice(0, 1));
    return (
      parent.commands.find((command) => command.name() === word) ??
      parent
        .command(word)
        .description(manifest.groups[name] ?? '')
        .addHelpText('after', () => examplesText(examples()))
    );
  }, program);
}

function givenTo(command: Command): Given {
  const positional = command.registeredArguments
    .map(
      (argument, index) =>
        [argument.name(), command.processedArgs[index]] as [string, Given[string]],
    )
    .filter(([, value]) => value !== undefined);
  return { ...command.optsWithGlobals(), ...Object.fromEntries(positional) };
}

function createProgram(
  manifest: Manifest,
  io: Io,
  isWanted: (group: string) => boolean,
  choose: (invocation: Invocation) => void,
): Command {
  const program = new Command('panel')
    .description(
      'Managed PHP and WordPress hosting. With no command, on a terminal, opens the TUI.',
    )
    .version(manifest.version)
    .option(...CONTEXT_FLAG)
    .option(...AS_FLAG)
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError('Add --help to see the usage.')
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
    })
    .addHelpText('after', examplesText(FIRST_STEPS));
  for (const entry of manifest.commands) {
    const words = entry.name.split(' ');
    // Building every group's commands would slow each start.
    if (words.length > 1 && !isWanted(words[0] ?? '')) {
      groupFor(manifest, program, words.slice(0, 1));
      continue;
    }
    const command = groupFor(manifest, program, words.slice(0, -1))
      .command(words.at(-1) ?? '')
      .description(entry.summary)
      .addHelpText('after', examplesText(entry.examples))
      .addOption(new Option(...CONTEXT_FLAG).hideHelp())
      .addOption(new Option(...AS_FLAG).hideHelp())
      .passThroughOptions(entry.passThrough === true)
      .action(() => choose({ area: entry.area, name: entry.name, given: givenTo(command) }));
    for (const parameter of entry.parameters) {
      // The list of commands shows their arguments, and not their flags.
      if (isWanted(words[0] ?? '') || !parameter.syntax.startsWith('-'))
        addParameter(command, parameter);
    }
  }
  return program;
}

/** Parses the command line from the manifest alone, and gives the exit code. */
export async function runProgram(
  manifest: Manifest,
  args: readonly string[],
  io: Io,
  run: (invocation: Invocation) => Promise<number>,
): Promise<number> {
  let chosen: Invocation | undefined;
  const completes = args[0] === 'complete' || args[0] === 'completion';
  const isWanted = (group: string): boolean => completes || args.includes(group);
  const program = createProgram(manifest, io, isWanted, (invocation) => (chosen = invocation));
  // Asked only when it matters, since Node sets stdin up on its first use.
  const byDefault = (): string => (io.stdin.isTTY && io.stdout.isTTY ? 'tui' : '--help');
  const hasNoCommand = args.length === (args[0] === '--context' ? 2 : 0);
  try {
    if (completes) {
      return (await import('./completion.ts')).runCompletion(program, args, io);
    }
    program.parse(hasNoCommand ? [...args, byDefault()] : args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
    throw error;
  }
  return chosen ? run(chosen) : 0;
}
