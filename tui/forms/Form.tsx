import { Text } from 'ink';
import { Fragment, useContext, useState, type ReactNode } from 'react';
import { labelOf, type Choice, type Field, type Values } from '../../src/core/actions/action.ts';
import type { FieldErrors } from '../../src/core/api/errors.ts';
import type { Binding } from '../keys/keyboard.ts';
import { useKeys } from '../keys/use-keys.ts';
import { ACCENT, Line, More, Paragraph, paragraphHeight, Said } from '../kit/Line.tsx';
import { shownText, TextInput } from '../kit/TextInput.tsx';
import { BodySizeContext } from '../shell.ts';
import { ChoiceInput } from './ChoiceInput.tsx';
import { PickInput, UNMATCHED } from './PickInput.tsx';

const YES_NO: readonly Choice[] = [
  { value: 'false', label: 'no' },
  { value: 'true', label: 'yes' },
];

/** A longer label is not lined up with, so that it leaves the other fields their room. */
const LONGEST_LABEL = 30;

interface InputProps {
  readonly field: Field;
  readonly value: string;
  readonly focused: boolean;
  readonly width: number;
  onChange(value: string | boolean): void;
}

function Input({ field, focused, onChange, ...shared }: InputProps): ReactNode {
  if (field.kind === 'pick') {
    return (
      <PickInput
        subject={field.subject}
        within={field.within}
        value={shared.value}
        focused={focused}
        onChange={onChange}
      />
    );
  }
  const choices =
    field.kind === 'choice'
      ? field.choices.filter(({ disabled }) => !disabled)
      : field.kind === 'switch' && YES_NO;
  const secret = field.kind === 'secret';
  if (!focused) return shownText(choices ? labelOf(choices, shared.value) : shared.value, secret);
  if (!choices) return <TextInput {...shared} secret={secret} onChange={onChange} />;
  const choose = (chosen: string): void =>
    onChange(field.kind === 'switch' ? chosen === 'true' : chosen);
  return <ChoiceInput {...shared} choices={choices} onChange={choose} />;
}

function noteFor(field: Field, value: string, error: string | undefined): string {
  if (error)
    return value === UNMATCHED && field.kind === 'pick'
      ? 'Pick a match, or clear the text.'
      : error;
  const choice = field.kind === 'choice' ? field.choices.find((c) => c.value === value) : undefined;
  return choice?.hint ?? field.hint ?? (field.kind === 'file' ? "The file's path" : '');
}

/** A field's error is about a value that is gone once the field is changed. */
export function errorsBut(errors: FieldErrors, name: string): FieldErrors {
  return Object.fromEntries(Object.entries(errors).filter(([field]) => field !== name));
}

interface FormProps {
  readonly fields: readonly Field[];
  readonly values: Values;
  readonly errors: FieldErrors;
  readonly submit: Omit<Binding, 'keys'>;
  readonly cancel: Omit<Binding, 'keys'>;
  readonly initialFocus?: string;
  /** Enter submits from any field, and not only from the last. */
  readonly submitsAnywhere?: boolean;
  onChange(name: string, value: string | boolean): void;
}

export function Form({
  fields,
  values,
  errors,
  submit,
  cancel,
  initialFocus,
  submitsAnywhere,
  onChange,
}: FormProps): ReactNode {
  const { width, height } = useContext(BodySizeContext);
  const [focus, setFocus] = useState({ name: initialFocus, errorCount: 0, errors });
  if (focus.errors !== errors) {
    // A refusal moves the focus to its first field. Errors that go while one types do not.
    const errorCount = Object.keys(errors).length;
    const faulty =
      errorCount >= focus.errorCount ? fields.find(({ name }) => errors[name]) : undefined;
    setFocus({ name: faulty?.name ?? focus.name, errorCount, errors });
  }
  const index = Math.max(
    0,
    fields.findIndex(({ name }) => name === focus.name),
  );
  const move = (by: number) => () =>
    setFocus({ ...focus, name: fields.at((index + by) % fields.length)?.name });
  const submitsOnEnter = submitsAnywhere || index >= fields.length - 1;
  useKeys('dialog', [
    { keys: ['enter'], ...(submitsOnEnter ? submit : { label: 'next field', run: move(1) }) },
    !submitsAnywhere && { keys: ['ctrl+s'], ...submit, quiet: submitsOnEnter || undefined },
    { keys: ['esc'], ...cancel },
    { keys: ['tab', 'down'], label: 'next field', quiet: true, run: move(1) },
    { keys: ['shift+tab', 'up'], label: 'previous field', quiet: true, run: move(-1) },
  ]);
  const lengths = fields.map(({ label }) => label.length).filter((own) => own <= LONGEST_LABEL);
  const column = Math.max(0, ...lengths) + 2;
  // Each field takes two lines. A form that is too long scrolls with the focus.
  const textOf = ({ name }: Field): string => `${(values[name] ?? '') as string}`;
  const noteOf = (field: Field): string => noteFor(field, textOf(field), errors[field.name]);
  const noteHeight = fields[index] ? paragraphHeight(noteOf(fields[index]), width) : 1;
  const free = height - Math.max(0, noteHeight - 1);
  const room = 2 * fields.length <= free ? fields.length : Math.max(1, Math.floor((free - 1) / 2));
  const visible = fields.slice(Math.max(0, index + 1 - room)).slice(0, room);
  const rows = visible.map((field) => {
    const [value, note, focused] = [textOf(field), noteOf(field), field === fields[index]];
    const look = errors[field.name] ? ({ tone: 'bad' } as const) : { dim: true };
    const labelWidth = Math.max(column, field.label.length + 2);
    const indent = Math.max(2, Math.min(labelWidth + 2, width - note.length));
    return (
      <Fragment key={field.name}>
        <Line>
          <Text
            color={focused ? ACCENT : undefined}
          >{`${focused ? '›' : ' '} ${field.label.padEnd(labelWidth)}`}</Text>
          <Text dimColor>{field.prefix}</Text>
          <Input
            {...{ field, value, focused }}
            width={width - labelWidth - 2 - (field.prefix?.length ?? 0)}
            onChange={(next) => onChange(field.name, next)}
          />
        </Line>
        {focused && note.length > width - 2 ? (
          <Paragraph {...look}>{note}</Paragraph>
        ) : (
          <Line>
            <Said {...look}>{' '.repeat(indent) + note}</Said>
          </Line>
        )}
      </Fragment>
    );
  });
  return (
    <>
      {rows}
      <More all={fields} visible={visible} />
    </>
  );
}
