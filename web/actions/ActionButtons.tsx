import type { ReactNode } from 'react';
import type { Identified } from '../../src/core/actions/action.ts';
import { actionsFor, type View } from '../../src/core/views/view.ts';
import { useSession } from '../data/session.ts';
import { ActionButton } from './ActionButton.tsx';

/** All that the visitor can do to a row, side by side. */
export function ActionButtons<Row extends Identified>({
  view,
  row,
}: {
  readonly view: View<Row>;
  readonly row: Row;
}): ReactNode {
  const { role } = useSession();
  return (
    <div className="flex flex-wrap items-start gap-2 *:items-start empty:hidden">
      {actionsFor(view, row, role).map((action) => (
        <ActionButton key={action.id} action={action} row={row} />
      ))}
    </div>
  );
}
