import { amountText } from '../rules/money.ts';
import { kebabCase, shellWord } from '../rules/text.ts';
import type { Action, Field, Identified, Values } from './action.ts';
import { inputFor } from './form.ts';

/** `boltId` is `--bolt`, `adminUser` is `--admin-user`, and a secret is read from stdin. */
export function flagName(member: string, field?: Field): string {
  return (
    field?.flag ?? kebabCase(member.replace(/Id$/, '')) + (field?.kind === 'secret' ? '-stdin' : '')
  );
}

function wordFor(value: unknown, field?: Field): string {
  const choice = field?.kind === 'choice' ? field.choices.find((c) => c.value === value) : null;
  if (field?.isMoney && typeof value === 'number') return amountText(value);
  if (field?.kind === 'list') return String(value).trim().split(/\s+/).map(shellWord).join(' ');
  return shellWord(choice?.word ?? String(value));
}

/** The `panel` command that does the same. `subjectWord` stands for the subject. */
export function commandLine(action: Action, subjectWord: string, values: Values): string {
  const { name, arguments: positions = [], flags = [] } = action.command;
  const members: Record<string, unknown> = {
    ...inputFor({ ...action, fixed: {} }, undefined, values),
    ...(action.subject && !action.subject.isOwn && { [action.subject.key]: subjectWord }),
  };
  const fieldOf = (member: string): Field | undefined =>
    action.fields.find((field) => field.name === member);
  const options = Object.entries(members).flatMap(([member, value]) => {
    const field = fieldOf(member);
    const isDefault =
      !action.edits && field?.kind !== 'pick' && value === (field?.initial ?? false);
    const isUntouched = action.edits && field && !(member in values);
    if (positions.includes(member) || isDefault || isUntouched) return [];
    const flag = `--${value === false ? 'no-' : ''}${flagName(member, field)}`;
    return typeof value === 'boolean' || field?.kind === 'secret'
      ? [flag]
      : [flag, wordFor(value, field)];
  });
  const positional = positions
    .filter((member) => members[member] !== undefined)
    .map((member) => wordFor(members[member], fieldOf(member)));
  return ['panel', name, ...positional, ...options, ...flags].join(' ');
}

export function commandLineFor(
  action: Action,
  row: Identified | undefined,
  values: Values,
): string {
  const { subject } = action;
  // What cannot be searched for is found only within its parent.
  const parent = row && !subject?.search && subject?.parent?.(row);
  const flags = Object.entries(parent || {}).map(
    ([key, id]) => ` --${flagName(key)} ${String(id)}`,
  );
  return commandLine(action, String(row && subject?.idOf(row)), values) + flags.join('');
}
