import type { ReactNode } from 'react';
import { admits } from '../../src/core/rules/roles.ts';
import { useSession } from '../data/session.ts';
import { Button, type Look } from '../kit/Button.tsx';
import type { ActionProps } from './use-perform.tsx';
import { useStartAction } from './use-start-action.tsx';
import { whyBlocked } from './why-blocked.ts';

/** A blocked action stays visible and gives its reason. */
export function ActionButton({
  look,
  ...props
}: ActionProps & { readonly look?: Look }): ReactNode {
  const { action, row } = props;
  const { role } = useSession();
  const { start, busy } = useStartAction();
  const blocked = admits(action.only, role) ? whyBlocked(action, row) : `For ${action.only}s only.`;
  return (
    <span className="inline-flex flex-col items-end gap-1 max-sm:items-start">
      <Button look={look} busy={busy} disabled={blocked !== undefined} onClick={() => start(props)}>
        {action.label}
      </Button>
      {blocked && <span className="text-xs text-muted">{blocked}</span>}
    </span>
  );
}
