import { UsageError } from '../terminal/errors.ts';
import { canPrompt, type Io } from '../terminal/io.ts';
import type { Given } from '../terminal/joined.ts';
import { askYesNo } from '../terminal/prompts.ts';

/** Goes on with `--yes`, or with a yes at the terminal. */
export async function requireYes(given: Given, io: Io, question: string): Promise<void> {
  if (given.yes) return;
  if (!canPrompt(io)) throw new UsageError('Nothing was changed. Give --yes to go ahead.');
  if (!(await askYesNo(io, question))) throw new Error('Nothing was changed.');
}
