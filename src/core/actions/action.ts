import type { FieldErrors } from '../api/errors.ts';
import type { InputOf, Operation, ResultOf } from '../api/operation.ts';
import type { Client, Reply } from '../client/client.ts';
import type { RawBody } from '../client/transport.ts';
import type { Permission } from '../rules/permissions.ts';
import type { Audience } from '../rules/roles.ts';
import type { OnBusy } from './sending.ts';

export type Values = Readonly<Record<string, unknown>>;

export interface Identified {
  readonly id: number;
  readonly permissions?: readonly Permission[];
}

/** A kind of thing that people pick from a list or name on a command line. */
export interface Subject<Row = Identified> {
  readonly noun: string;
  /** The input member that takes its id. */
  readonly key: string;
  idOf(row: Row): number;
  nameOf(row: Row): string;
  /** The ids of what it is part of, which its operations take too. */
  parent?(row: Row): Values;
  /** Of several with one name, the one in use is meant. */
  isInUse?(row: Row): boolean;
  /** Tells it apart from another of the same name. */
  describe(row: Row): string;
  /** What an id or exact name may mean. `within` narrows the search, as to one Bolt. */
  find(client: Client, reference: string, within: Values): Promise<Row[]>;
  /** The rows to pick from, narrowed by typed text. */
  search?(client: Client, text: string, within?: Values): Promise<Row[]>;
  /** A site that has only one need not name it: `find` then gets an empty reference. */
  readonly impliedBySite?: true;
  /** The caller has just one, which is never named. */
  readonly isOwn?: true;
}

/** The parts of a choice that is bought, for a front end that has room to lay them out. */
export interface Offer {
  readonly slogan: string;
  readonly price: string;
  readonly terms: readonly string[];
  readonly includes: readonly string[];
}

export interface Choice {
  readonly value: string;
  readonly label: string;
  /** The label is someone's own text, whose letters stay as they are. */
  readonly isName?: true;
  /** The word for it on a command line, where that is not the value. */
  readonly word?: string;
  readonly hint?: string;
  /** What the hint says, in parts. */
  readonly offer?: Offer;
  readonly staffOnly?: true;
  /** Others see it too, and cannot choose it. */
  readonly shownDisabled?: true;
  readonly disabled?: true;
}

interface FieldBase<Name> {
  readonly name: Name;
  readonly label: string;
  readonly hint?: string;
  /** Fixed text that stands before what is typed. */
  readonly prefix?: string;
  /** Its name on a command line, where that is not made from `name`. */
  readonly flag?: string;
  readonly optional?: true;
  /** It is typed as `29.50`, and sent in cents. */
  readonly isMoney?: true;
  readonly initial?: string | boolean;
  /** The switch whose detail this field is. It is neither asked nor sent while that is off. */
  readonly partOf?: string;
  /** The server's values for a `text` field. They are typed in a terminal, and listed on the web. */
  known?(client: Client): Promise<Choice[]>;
}

export type Field<Name extends string = string> = FieldBase<Name> &
  /** The value of a `file` is its text. The CLI and the TUI take its path. */
  (
    | { readonly kind: 'text' | 'secret' | 'switch' | 'file' }
    /** One item to a line. Its flag takes several, and in the TUI spaces part them. */
    | { readonly kind: 'list' }
    | { readonly kind: 'choice'; readonly choices: readonly Choice[] }
    | { readonly kind: 'pick'; readonly subject: Subject; readonly within?: Values }
    | { readonly kind: 'upload'; readonly takesFolder?: true }
  );

/** The value of an `upload` field. Its name is the input member, and its body the request's. */
export interface Upload {
  readonly name: string;
  readonly body: RawBody;
  /** In bytes, where that is known beforehand. */
  readonly size?: number;
}

export function isUpload(value: unknown): value is Upload {
  return typeof value === 'object' && value !== null && 'body' in value;
}

export interface Confirmation {
  readonly question: string;
  /** What must be typed to go on. Without it, the question is yes or no. */
  readonly typed?: string;
}

/** A labelled value to show after an action. */
export interface Fact {
  /** Its name in JSON output, unless the result has it already. */
  readonly key?: string;
  readonly label: string;
  readonly value: string;
  /** It will not be shown again. */
  readonly once?: true;
  /** It is a sentence to read, and nothing to copy. */
  readonly isProse?: boolean;
  /** Text to show as a QR code beside it. */
  readonly qr?: string;
}

export interface CommandForm {
  readonly name: string;
  /** The subject or fields that are arguments. All others are flags. */
  readonly arguments?: readonly string[];
  /** Flags that are always given. */
  readonly flags?: readonly string[];
}

/** What a person does. CLI commands, TUI menus and web forms all bind to these. */
export interface Action<Row = Identified, Op extends Operation = Operation> {
  readonly id: string;
  readonly label: string;
  readonly operation: Op;
  /** What it is done to, or within. */
  readonly subject?: Subject<Row>;
  readonly only?: Audience;
  readonly fields: readonly Field[];
  /** Input that is the same every time. */
  readonly fixed?: Values;
  /** Input that comes from the subject, besides its id. */
  also?(row: Row): Values;
  /** What a form offers for a field, where that depends on the subject. */
  choicesFor?(row: Row, field: string): readonly Choice[] | undefined;
  /** What a form asks for beyond the operation's own rules. */
  check?(values: Values): FieldErrors;
  /** Narrows what its `pick` fields offer, as to the subject's Bolt. */
  picksWithin?(row: Row): Values;
  /** The fields start from the subject's present values. */
  readonly edits?: true;
  /** Those values, where the subject holds them in another form. */
  present?(row: Row): Values;
  readonly command: CommandForm;
  /** Valid values for the fields, used in help texts and by the parity test. */
  readonly example: Values;
  /** False where it makes no sense for the row, and is left out of its menu. */
  offered?(row: Row): boolean;
  /** Why it cannot be done to this row now. */
  blocked?(row: Row): string | undefined;
  /** What the values would mean, to show under the form while it is filled in. */
  preview?(values: Values, row: Row): string | undefined;
  confirm?(row: Row): Confirmation;
  /** A confirmation that only some values call for. */
  warn?(values: Values): Confirmation | undefined;
  /** Asks the server what this input would cost or replace. The answer, if there is one, is then confirmed. */
  consult?(client: Client, input: Values): Promise<string | undefined>;
  /** For what takes more than the one call. `values` hold the uploads. */
  send?(
    client: Client,
    input: Values,
    values: Values,
    onBusy?: OnBusy,
  ): Promise<Reply<ResultOf<Op>>>;
  /** Waits for work that is not a job, and throws if that fails. */
  follow?(client: Client, result: ResultOf<Op>, signal?: AbortSignal): Promise<ResultOf<Op>>;
  success(result: ResultOf<Op>, row: Row): string;
  /** The address that the web panel then opens in a new tab. */
  opens?(result: ResultOf<Op>): string;
  /** What the person must still do, if the job has ended and that is not all. */
  unfinished?(result: ResultOf<Op>): string | undefined;
  /** The state of what was made, read again once its job has ended. The texts then get this. */
  reload?(client: Client, result: ResultOf<Op>, row: Row): Promise<object>;
  facts?(client: Client, result: ResultOf<Op>, row: Row): Promise<Fact[]> | Fact[];
}

export function action<Op extends Operation, Row = Identified>(
  declared: Action<Row, Op> & {
    readonly fields: readonly Field<keyof InputOf<Op> & string>[];
    readonly fixed?: Partial<InputOf<Op>>;
    readonly example: Partial<InputOf<Op>>;
  },
): Action<Row, Op> {
  return declared;
}

/** The same action, with text in some of its fields from the start. */
export function prefilled(base: Action, texts: Readonly<Record<string, string>>): Action {
  const fill = (field: Field): Field => ({ ...field, initial: texts[field.name] ?? field.initial });
  return { ...base, fields: base.fields.map(fill) };
}

export function confirmationOf(
  asked: Action,
  row: Identified | undefined,
  values: Values,
): Confirmation | undefined {
  return asked.warn?.(values) ?? (row && asked.confirm?.(row));
}

export const CANCELED = 'You canceled your action.';

/** What is typed to confirm, for things that have no name. */
export const DELETE = 'DELETE';

export function invalidConfirmation(noun: string, expected?: string): string {
  return expected === DELETE || noun === ''
    ? `You must confirm by entering ${expected}.`
    : `You must confirm by entering the ${noun} name.`;
}

export function matchesConfirmation(typed: string, expected: string): boolean {
  return typed.trim().normalize('NFC') === expected;
}

export function onceWarning(facts: readonly Pick<Fact, 'label' | 'once'>[]): string | undefined {
  const once = facts.find((fact) => fact.once);
  return (
    once &&
    `Save the ${once.label.toLowerCase()} now: ${once.label.endsWith('s') ? 'they are' : 'it is'} shown only once.`
  );
}

export function labelOf(choices: readonly Choice[], value: string): string {
  return choices.find((choice) => choice.value === value)?.label ?? value;
}

/** A fact with no label goes on with the one before it, so they line up and are copied together. */
export function joinedFacts(facts: readonly Fact[]): Fact[] {
  return facts.reduce<Fact[]>((all, fact) => {
    const last = all.at(-1);
    if (!last || fact.label !== '') return [...all, fact];
    return [...all.slice(0, -1), { ...last, value: `${last.value}\n${fact.value}` }];
  }, []);
}
