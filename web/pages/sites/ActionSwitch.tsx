import type { ReactNode } from 'react';
import type { Action } from '../../../src/core/actions/action.ts';
import type { Site } from '../../../src/core/api/sites.ts';
import { usePerform } from '../../actions/use-perform.tsx';
import { whyBlocked } from '../../actions/why-blocked.ts';

interface ActionSwitchProps {
  readonly label: string;
  readonly site: Site;
  readonly isOn: boolean;
  readonly turnOn: Action<Site>;
  readonly turnOff: Action<Site>;
}

/** It shows what the server has saved, so a failed change leaves it as it was. */
export function ActionSwitch({ label, site, isOn, turnOn, turnOff }: ActionSwitchProps): ReactNode {
  const { busy, perform } = usePerform();
  const action = isOn ? turnOff : turnOn;
  const blocked = whyBlocked(action, site);
  return (
    <span className="inline-flex flex-col items-end gap-1 max-sm:items-start">
      <label className="flex cursor-pointer items-center gap-2 py-1 font-medium has-disabled:cursor-default">
        <input
          type="checkbox"
          role="switch"
          checked={isOn}
          disabled={blocked !== undefined}
          aria-busy={busy}
          onChange={() => busy || perform({ action, row: site })}
          className="size-4 accent-accent"
        />
        {label}
      </label>
      {blocked && <span className="text-xs text-muted">{blocked}</span>}
    </span>
  );
}
