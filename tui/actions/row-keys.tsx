import type { Action, Identified } from '../../src/core/actions/action.ts';
import { blockedReason } from '../../src/core/actions/form.ts';
import { actionsFor, type View } from '../../src/core/views/view.ts';
import { hintOf, type Binding } from '../keys/keyboard.ts';
import { Menu } from '../kit/Menu.tsx';
import type { Shell } from '../shell.ts';
import { startAction } from './ActionDialog.tsx';

/** Alone, these would be taken for what another key does, such as Esc. */
const NEEDING_OBJECT = ['cancel', 'deploy', 'switch'];

/** So that a hint says "lift" or "acknowledge" where that is what the key does. */
export function verbOf({ label }: Pick<Action, 'label'>): string {
  const [verb = ''] = label.toLowerCase().split(' ');
  if (NEEDING_OBJECT.includes(verb)) return hintOf(label);
  return ['change', 'save', 'set', 'update'].includes(verb) ? 'edit' : verb;
}

/** The keys that act on one row, the same in a list and on its own screen. */
export function rowKeys<Row extends Identified>(
  shell: Shell,
  view: View<Row>,
  row: Row | undefined,
  onDeleted?: () => void,
): (Binding | undefined)[] {
  const actions = row ? actionsFor(view, row, shell.role) : [];
  if (!row || actions.length === 0) return [];
  const removal = actions.find((action) => action.operation.danger === 'destroy');
  const edit = actions.find((action) => action.edits);
  const start = (action: Action<Row>) => () =>
    startAction(shell, action, row, action === removal ? onDeleted : undefined);
  const items = actions.map((action) => ({
    label: action.label,
    blocked: blockedReason(action, row),
    run: start(action),
  }));
  const menu = (
    <Menu title={view.columns[0].text(row)} items={items} onCancel={() => shell.dialog()} />
  );
  return [
    { keys: ['a'], label: 'actions', run: () => shell.dialog(menu) },
    edit && { keys: ['e'], label: verbOf(edit), run: start(edit) },
    removal && { keys: ['ctrl+d'], label: verbOf(removal), run: start(removal) },
  ];
}
