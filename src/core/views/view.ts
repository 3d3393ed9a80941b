import type { Action, Field, Identified } from '../actions/action.ts';
import { admits, type UserRole } from '../rules/roles.ts';

/** Front ends map these to their colours. A tone never stands without a word. */
export type Tone = 'good' | 'secondary' | 'busy' | 'bad' | 'neutral';

export interface Column<Row> {
  readonly label: string;
  text(row: Row): string;
  /** The items that the text joins, where there is room to give each a line. */
  lines?(row: Row): readonly string[];
  tone?(row: Row): Tone;
  /** Units, ids and times are dimmer than values. */
  readonly dim?: true;
  /** The TUI leaves it out of a table that is too narrow. The row's own screen must have it. */
  readonly minor?: true;
  /** An address, key or path that people copy. */
  readonly copy?: true;
  /** The list operation's `sort` value that orders by it. */
  readonly sort?: 'title' | 'date';
  /** Shown to staff alone, who see across customers. */
  readonly staffOnly?: true;
}

/** How a resource is listed and shown, in all three front ends. */
export interface View<Row = Identified> {
  readonly title: string;
  /** One sentence on what the list is for. */
  readonly purpose: string;
  readonly empty: string;
  /** The first column names the row. */
  readonly columns: readonly [Column<Row>, ...Column<Row>[]];
  /** The lines of the single-row form; the columns if absent. */
  readonly details?: readonly Column<Row>[];
  readonly actions?: readonly Action<Row>[];
  /** Members of the list's input that narrow it. A choice is shown as tabs, the first being the default. */
  readonly filters?: readonly Field[];
  /** The list is empty until something is searched for. */
  readonly needsSearch?: true;
  /** What is wrong with the row, and the remedy. */
  notice?(row: Row): string | null;
  /** The part of that which a list shows too; all of it if absent. */
  sharedNotice?(row: Row): string | null;
  /** What a list says of its rows together, if none of them has a notice. */
  noticeOfAll?(rows: readonly Row[]): string | undefined;
}

export function visibleColumns<Row>(
  columns: readonly Column<Row>[],
  asStaff: boolean,
): Column<Row>[] {
  return columns.filter((column) => asStaff || !column.staffOnly);
}

export function actionsFor<Row>(
  { actions = [] }: View<Row>,
  row: Row,
  role: UserRole,
): Action<Row>[] {
  return actions.filter((action) => admits(action.only, role) && (action.offered?.(row) ?? true));
}

/** The one notice that stands above a list. A row's own failure belongs on its own page. */
export function listNotice<Row>(
  view: Pick<View<Row>, 'notice' | 'sharedNotice' | 'noticeOfAll'>,
  rows: readonly Row[],
): string | undefined {
  return (
    rows.map((row) => (view.sharedNotice ?? view.notice)?.(row)).find(Boolean) ??
    view.noticeOfAll?.(rows)
  );
}

export const NONE = '-';
