import { ApiError, type FieldErrors } from '../api/errors.ts';
import { fieldErrors, NOT_AN_ID } from '../api/inputs.ts';
import { errorText } from '../client/error-text.ts';
import { centsIn } from '../rules/money.ts';
import type { Permission } from '../rules/permissions.ts';
import {
  isUpload,
  type Action,
  type Choice,
  type Field,
  type Identified,
  type Values,
} from './action.ts';

function emptyValue(field: Field): string | boolean {
  return field.initial ?? (field.kind === 'switch' ? false : '');
}

export function initialValues(action: Action, row?: Identified): Values {
  const present: Values = action.edits && row ? { ...row, ...action.present?.(row) } : {};
  return Object.fromEntries(
    action.fields.map((field) => {
      const value = present[field.name] ?? emptyValue(field);
      return [field.name, typeof value === 'number' ? `${value}` : value];
    }),
  );
}

function isBlank(value: unknown): boolean {
  return value === undefined || (typeof value === 'string' && value.trim() === '');
}

function activeFields(fields: readonly Field[], values: Values): Field[] {
  return fields.filter((field) => field.partOf === undefined || values[field.partOf] === true);
}

/** The fields that a form shows now. A staff-only choice is shown to others only while it is set. */
export function fieldsToAsk(
  action: Action,
  values: Values,
  asStaff: boolean,
  row?: Identified,
): Field[] {
  return activeFields(action.fields, values).map((field) => {
    if (field.kind === 'pick') return { ...field, within: row && action.picksWithin?.(row) };
    const choices =
      (row && action.choicesFor?.(row, field.name)) ?? (field.kind === 'choice' && field.choices);
    if (!choices) return field;
    const isOffered = ({ staffOnly, value }: Choice): boolean =>
      asStaff || !staffOnly || value === values[field.name];
    const shown = choices.filter((choice) => isOffered(choice) || choice.shownDisabled);
    return {
      ...field,
      kind: 'choice',
      choices: shown.map((choice) => (isOffered(choice) ? choice : { ...choice, disabled: true })),
    };
  });
}

/** A failure shows once: on its fields if the form has them, and otherwise on the form. */
export function splitFailure(
  fields: readonly Field[],
  error: unknown,
): { errors: FieldErrors; failure?: string } {
  const errors = error instanceof ApiError ? error.fields : {};
  return fields.some(({ name }) => name in errors)
    ? { errors }
    : { errors: {}, failure: errorText(error) };
}

/** The operation's input. An optional field that was left empty is not sent. */
export function inputFor(action: Action, row: Identified | undefined, values: Values): Values {
  const given = activeFields(action.fields, values)
    .filter((field) => !(field.optional && isBlank(values[field.name])))
    .map((field) => {
      const value = values[field.name] ?? emptyValue(field);
      if (field.isMoney && typeof value === 'string')
        return [field.name, centsIn(value) ?? value] as const;
      return [field.name, isUpload(value) ? value.name : value] as const;
    });
  const subject = action.subject &&
    row && {
      [action.subject.key]: action.subject.idOf(row),
      ...action.subject.parent?.(row),
      ...action.also?.(row),
    };
  return { ...Object.fromEntries(given), ...action.fixed, ...subject };
}

/** The messages that the server would give, since they come from the same schema. */
export function checkValues(
  action: Action,
  row: Identified | undefined,
  values: Values,
): FieldErrors {
  const errors = fieldErrors(action.operation.input, inputFor(action, row, values));
  // Whoever has picked nothing from a list has seen no id.
  const unpicked = action.fields.flatMap((field) =>
    field.kind === 'pick' && errors[field.name] === NOT_AN_ID && isBlank(values[field.name])
      ? [[field.name, `Please select ${field.subject.noun}`] as const]
      : [],
  );
  return { ...action.check?.(values), ...errors, ...Object.fromEntries(unpicked) };
}

function missingPermission(action: Action, row: Identified): Permission | undefined {
  const { access } = action.operation;
  if (!('needs' in access) || !row.permissions) return undefined;
  const input = inputFor(action, row, action.example) as never;
  const needed = [access.needs, ...(access.alsoNeeds?.(input) ?? [])];
  return needed.find((name): name is Permission => !!name && !row.permissions?.includes(name));
}

export const NOT_ALLOWED = 'Your role or token does not allow this.';

/** Why an action is shown but cannot be chosen for this row. */
export function blockedReason(action: Action, row: Identified | undefined): string | undefined {
  if (!row) return undefined;
  if (missingPermission(action, row)) return NOT_ALLOWED;
  return action.blocked?.(row);
}
