import type { Choice, Field, Values } from '../../src/core/actions/action.ts';
import { flagName } from '../../src/core/actions/command-line.ts';
import { UsageError } from '../../src/terminal/errors.ts';
import { canPrompt } from '../../src/terminal/io.ts';
import { ask, readSecret } from '../../src/terminal/prompts.ts';
import { openUpload } from '../../src/terminal/transfers.ts';
import { parameter, type CommandContext, type Parameter } from '../command.ts';
import { readInputFile } from './files.ts';
import { lookUp } from './targets.ts';

function wordOf(choice: Choice): string {
  return choice.word ?? choice.value;
}

/** The name under which commander hands over the field's flag or argument. */
function keyOf(field: Field): string {
  return flagName(field.name, field).replace(/-(\w)/g, (_dash, letter: string) =>
    letter.toUpperCase(),
  );
}

/** A switch gets a `--no-` flag where it can be on already. With `edits`, an absent flag changes nothing. */
export function fieldParameters(field: Field, asArgument: boolean, edits: boolean): Parameter[] {
  const flag = `--${flagName(field.name, field)}`;
  const off = parameter(
    flag.replace('--', '--no-'),
    `Do not ${field.label.charAt(0).toLowerCase()}${field.label.slice(1)}`,
  );
  if (field.kind === 'switch' && field.initial === true && !edits) return [off];
  const choices = field.kind === 'choice' ? field.choices : undefined;
  const initial = choices?.find(({ value }) => value === field.initial)?.word ?? field.initial;
  const description = [
    field.kind === 'secret' ? `Read the ${field.label.toLowerCase()} from stdin` : field.label,
    field.hint?.replace(/if empty$/, 'if absent'),
    field.kind === 'file' && 'A file, or - for stdin',
    field.kind === 'upload' && 'For stdin, give -',
    field.prefix && `Below ${field.prefix}`,
    !edits && initial !== undefined && initial !== '' && `Default: ${initial}`,
  ];
  const takesValue = field.kind !== 'switch' && field.kind !== 'secret';
  const syntax = asArgument
    ? `[${keyOf(field)}]`
    : takesValue
      ? `${flag} <${field.kind === 'file' ? 'file' : 'value'}${field.kind === 'list' ? '...' : ''}>`
      : flag;
  const on = parameter(syntax, description.filter(Boolean).join('. '), choices?.map(wordOf));
  return field.kind === 'switch' && edits ? [on, off] : [on];
}

/** Takes a choice's word, its value or its label, in any letter case. */
function chosenValue(field: Field, choices: readonly Choice[], typed: string): string {
  const spellings = (c: Choice): string[] => [c.value, wordOf(c), c.label.toLowerCase()];
  const choice = choices.find((candidate) =>
    spellings(candidate).includes(typed.trim().toLowerCase()),
  );
  if (choice) return choice.value;
  throw new UsageError(
    `"${typed}" is not a choice for ${flagName(field.name, field).replaceAll('-', ' ')}. Choose one of ${choices.map(wordOf).join(', ')}.`,
  );
}

export function isGiven({ given }: CommandContext, field: Field): boolean {
  return given[keyOf(field)] !== undefined;
}

async function typedFor(
  context: CommandContext,
  field: Field,
  asArgument: boolean,
): Promise<unknown> {
  const { given, io } = context;
  if (isGiven(context, field))
    return field.kind === 'secret' ? readSecret(io) : given[keyOf(field)];
  if (field.optional || field.initial !== undefined || field.kind === 'switch') return undefined;
  if (canPrompt(io)) return ask(io, `${field.label}:`, field.kind === 'secret');
  const where = asArgument ? 'as an argument' : `with --${flagName(field.name, field)}`;
  throw new UsageError(`${field.label} is missing. Give it ${where}.`);
}

/** From its flag or argument, or on a terminal from a prompt. Undefined leaves the default. */
export async function readField(
  context: CommandContext,
  field: Field,
  asArgument = false,
): Promise<unknown> {
  const typed = await typedFor(context, field, asArgument);
  // An empty pipe is a mistake, not a wish for the default.
  if (field.kind === 'secret' && typed === '')
    throw new UsageError(`${field.label}: nothing came on stdin.`);
  if (Array.isArray(typed)) return typed.join('\n');
  if (typeof typed !== 'string') return typed;
  if (field.kind === 'file') return readInputFile(context.io, typed);
  if (field.kind === 'upload')
    return typed === '-'
      ? { name: 'stdin', body: context.io.stdin }
      : openUpload(typed, field.takesFolder, context.io.cwd());
  if (field.kind === 'choice') return chosenValue(field, field.choices, typed);
  if (field.kind !== 'pick') return typed;
  return String(field.subject.idOf(await lookUp(context, field.subject, typed, { isField: true })));
}

/** Those that are given. */
export async function readFields(
  context: CommandContext,
  fields: readonly Field[],
): Promise<Values> {
  const values: Record<string, unknown> = {};
  for (const field of fields.filter((field) => isGiven(context, field)))
    values[field.name] = await readField(context, field);
  return values;
}
