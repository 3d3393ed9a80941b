import { useId, type ReactNode, type Ref } from 'react';
import type { Field, Upload } from '../../src/core/actions/action.ts';
import { ChoiceControl } from './ChoiceControl.tsx';
import { FileControl } from './FileControl.tsx';
import { KnownControl } from './KnownControl.tsx';
import { PickControl } from './PickControl.tsx';

interface FieldControlProps {
  readonly field: Field;
  readonly value: unknown;
  readonly error?: string;
  readonly autoFocus?: boolean;
  readonly autoComplete?: string;
  readonly ref?: Ref<HTMLInputElement>;
  onChange(value: string | boolean | Upload): void;
}

/** The labelled control for any field of an action or wizard. */
export function FieldControl({
  field,
  value,
  error,
  onChange,
  ...input
}: FieldControlProps): ReactNode {
  const id = useId();
  const text = typeof value === 'string' ? value : '';
  if (field.kind === 'choice')
    return (
      <ChoiceControl
        {...{ error, onChange }}
        label={field.label}
        choices={field.choices}
        value={text}
      />
    );
  const note = error ?? field.hint;
  const noteLine = note && (
    <p
      key={error}
      id={`${id}-note`}
      role={error && 'alert'}
      className={error ? 'text-bad' : 'text-xs text-muted'}
    >
      {note}
    </p>
  );
  if (field.kind === 'switch') {
    return (
      <div className="space-y-1 [&>p]:pl-6.5">
        <label className="flex w-fit cursor-pointer items-center gap-2.5 font-medium">
          <input
            type="checkbox"
            checked={value === true}
            aria-describedby={note && `${id}-note`}
            onChange={(event) => onChange(event.target.checked)}
            className="size-4 shrink-0 accent-accent"
          />
          {field.label}
        </label>
        {noteLine}
      </div>
    );
  }
  const control = {
    id,
    value: text,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
    'aria-invalid': error !== undefined,
    'aria-describedby': note && `${id}-note`,
  };
  const isSecret = field.kind === 'secret';
  return (
    <div className="space-y-1.5">
      <label htmlFor={id} className="block font-medium wrap-anywhere">
        {field.label}
      </label>
      {field.kind === 'file' ? (
        <FileControl {...control} label={field.label} onText={onChange} />
      ) : field.kind === 'pick' ? (
        <PickControl
          {...control}
          subject={field.subject}
          within={field.within}
          optional={field.optional}
        />
      ) : field.known ? (
        <KnownControl {...control} field={field} />
      ) : field.kind === 'list' ? (
        <textarea
          {...control}
          rows={3}
          placeholder="One to a line"
          spellCheck={false}
          className="control h-auto py-2"
        />
      ) : field.kind === 'upload' ? (
        <input
          {...control}
          value={undefined}
          type="file"
          onChange={({ target: { files } }) =>
            onChange(files?.[0] ? { name: files[0].name, body: files[0], size: files[0].size } : '')
          }
          className="block max-w-full text-muted file:mr-3 file:rounded-md file:border file:border-line file:px-3 file:py-1.5 file:font-medium file:text-ink"
        />
      ) : (
        <div className="flex items-center gap-2">
          {field.prefix && <code className="shrink-0 text-muted">{field.prefix}</code>}
          <input
            autoComplete={isSecret ? 'new-password' : 'off'}
            autoCapitalize="off"
            {...input}
            {...control}
            type={isSecret ? 'password' : 'text'}
            className="control"
          />
        </div>
      )}
      {noteLine}
    </div>
  );
}
