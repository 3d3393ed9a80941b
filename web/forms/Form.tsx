import type { ReactNode } from 'react';
import { Controller, useForm, useWatch } from 'react-hook-form';
import type { Field, Values } from '../../src/core/actions/action.ts';
import type { FieldErrors } from '../../src/core/api/errors.ts';
import { Notice } from '../kit/Notice.tsx';
import { FieldControl } from './FieldControl.tsx';

export interface Refusal {
  readonly errors?: FieldErrors;
  readonly failure?: string;
}

interface FormProps {
  readonly initial: Values;
  readonly autoFocus?: boolean;
  /** Checks as one types, and not first on submitting. */
  readonly live?: boolean;
  /** After a failure it shows `initial` again, since a choice that stayed would pass for the saved one. */
  readonly reverts?: boolean;
  /** `initial` is what is saved, which is shown again once the form has been sent. */
  readonly edits?: boolean;
  readonly disabled?: boolean;
  /** Many short fields stand side by side where there is room. */
  readonly columns?: 2 | 3;
  readonly autoComplete?: Readonly<Record<string, string>>;
  fields(values: Values): readonly Field[];
  check(values: Values): FieldErrors;
  /** Gives the refusal to show, if there is one. */
  submit(values: Values): Promise<Refusal | undefined>;
  footer(state: { busy: boolean; changed: boolean; values: Values }): ReactNode;
}

const COLUMNS = { 2: 'grid gap-4 lg:grid-cols-2', 3: 'grid gap-4 lg:grid-cols-3' };

export function Form({
  initial,
  autoFocus,
  live,
  reverts,
  edits,
  disabled,
  columns,
  autoComplete,
  fields,
  check,
  submit,
  footer,
}: FormProps): ReactNode {
  const { control, handleSubmit, setError, reset, trigger, formState } = useForm<
    Record<string, unknown>
  >({
    values: initial,
    mode: live ? 'onChange' : 'onSubmit',
    resolver(values) {
      const errors = Object.entries(check(values)).map(
        ([name, message]) => [name, { type: 'rule', message }] as const,
      );
      return errors.length > 0
        ? { values: {}, errors: Object.fromEntries(errors) }
        : { values, errors: {} };
    },
  });
  const values = useWatch({ control });
  // A change to one field can mend a rule that is shown broken on another.
  const recheck = (): void => {
    const broken = Object.entries(formState.errors).filter(([, error]) => error?.type === 'rule');
    if (broken.length > 0) void trigger(broken.map(([name]) => name));
  };
  const send = async (checked: Values): Promise<void> => {
    const refusal = await submit(checked);
    const { errors = {}, failure } = refusal ?? {};
    if (edits && !refusal) reset();
    if (failure && reverts) reset(initial);
    for (const [name, message] of Object.entries(errors))
      setError(name, { message }, { shouldFocus: true });
    if (failure) setError('root', { message: failure });
  };
  return (
    <form noValidate onSubmit={handleSubmit(send)} className="space-y-4">
      <fieldset
        disabled={disabled}
        className={`min-w-0 empty:hidden ${columns ? COLUMNS[columns] : 'space-y-4'}`}
      >
        {fields(values).map((field, index) => (
          <Controller
            key={field.name}
            name={field.name}
            control={control}
            render={({ field: { value, onChange, ref }, fieldState }) => (
              <FieldControl
                {...{ field, value, ref }}
                onChange={(next) => {
                  onChange(next);
                  recheck();
                }}
                error={fieldState.error?.message}
                autoFocus={autoFocus && index === 0}
                {...(autoComplete && { autoComplete: autoComplete[field.name] })}
              />
            )}
          />
        ))}
      </fieldset>
      <Notice tone="bad">{formState.errors.root?.message}</Notice>
      {footer({ busy: formState.isSubmitting, changed: formState.isDirty, values })}
    </form>
  );
}
