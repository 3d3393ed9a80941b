import {
  CANCELED,
  invalidConfirmation,
  matchesConfirmation,
  type Confirmation,
} from '../../src/core/actions/action.ts';
import { printable, shellWord } from '../../src/core/rules/text.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { canPrompt } from '../../src/terminal/io.ts';
import { textOf } from '../../src/terminal/joined.ts';
import { ask, askYesNo } from '../../src/terminal/prompts.ts';
import { parameter, type CommandContext } from '../command.ts';

export const YES_FLAG = parameter('-y, --yes', 'Do not ask first');
export const CONFIRM_FLAG = parameter('--confirm <name>', 'Confirm by giving its name');

/** Returns only if the person agrees. */
export async function confirm(
  { given, io }: CommandContext,
  noun: string,
  { question, typed }: Confirmation,
): Promise<void> {
  if (typed === undefined) {
    if (given.yes) return;
    if (!canPrompt(io)) throw new UsageError(`${question}\nConfirm with --yes.`);
    if (!(await askYesNo(io, printable(question)))) throw new Error(CANCELED);
    return;
  }
  let answer = textOf(given, 'confirm');
  if (answer === undefined) {
    if (!canPrompt(io))
      throw new UsageError(`${question}\nConfirm with --confirm ${shellWord(typed)}`);
    io.stderr.write(`${printable(question)}\n`);
    answer = await ask(io, printable(`Type "${typed}" to confirm:`));
  }
  if (!matchesConfirmation(answer, typed))
    throw new UsageError(`${invalidConfirmation(noun, typed)} It is "${typed}".`);
}
