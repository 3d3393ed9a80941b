import tab from '@bomb.sh/tab/commander';
import type { Command } from 'commander';
import type { Io } from '../src/terminal/io.ts';
import { EXIT, SHELLS } from './command.ts';

/** `completion SHELL` prints a script, and that script calls `complete -- WORDS` on each tab. */
export function runCompletion(program: Command, args: readonly string[], io: Io): number {
  const [verb, shell = '', ...words] = args;
  if (shell.startsWith('-') && shell !== '--') program.parse(args, { from: 'user' });
  const completions = tab(program);
  if (verb === 'complete') {
    completions.parse(words);
  } else if (SHELLS.includes(shell)) {
    completions.setup('panel', 'panel', shell);
  } else {
    io.stderr.write(`Name a shell: panel completion ${SHELLS.join('|')}\n`);
    return EXIT.usage;
  }
  return 0;
}
