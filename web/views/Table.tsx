import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Action, Identified } from '../../src/core/actions/action.ts';
import { actionsFor, type View } from '../../src/core/views/view.ts';
import { useStartAction } from '../actions/use-start-action.tsx';
import { whyBlocked } from '../actions/why-blocked.ts';
import { useSession } from '../data/session.ts';
import { Button } from '../kit/Button.tsx';
import { Menu } from '../kit/Menu.tsx';
import { PlainTable, type Sortable } from './PlainTable.tsx';

export function RowMenu<Row extends Identified>({
  view,
  row,
  pageOf,
}: TableProps<Row> & { readonly row: Row }): ReactNode {
  const navigate = useNavigate();
  const { start } = useStartAction();
  const { role } = useSession();
  const items = actionsFor(view, row, role).map((action) => ({
    label: action.label,
    blocked: whyBlocked(action, row),
    dangerous: action.operation.danger === 'destroy',
    run() {
      const page = pageOf?.(action, row);
      if (page) void navigate(page);
      else start({ action, row });
    },
  }));
  const trigger = (
    <Button look="quiet" aria-label={`Actions for ${view.columns[0].text(row)}`}>
      <Ellipsis aria-hidden />
    </Button>
  );
  return items.length > 0 && <Menu trigger={trigger} items={items} />;
}

export interface TableProps<Row> {
  readonly view: View<Row>;
  /** Where a row's name leads. */
  readonly linkTo?: (row: Row) => string | undefined;
  /** The page that an action of the row menu opens, in place of its dialog. */
  readonly pageOf?: (action: Action, row: Row) => string | undefined;
  /** What stands before a row's menu. */
  readonly button?: (row: Row) => ReactNode;
}

type Rows<Row> = TableProps<Row> & Sortable & { readonly rows: readonly Row[] };

export function Table<Row extends Identified>(props: Rows<Row>): ReactNode {
  const { view, button, pageOf } = props;
  const control = (row: Row): ReactNode => {
    const menu = <RowMenu {...{ view, row, pageOf }} />;
    return button ? (
      <span className="flex items-center justify-end gap-1">
        {button(row)}
        {menu}
      </span>
    ) : (
      menu
    );
  };
  return <PlainTable<Row> {...props} control={(view.actions ?? button) && control} />;
}
