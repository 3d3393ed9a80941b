import { DropdownMenu } from 'radix-ui';
import type { ComponentProps, ReactElement, ReactNode } from 'react';

interface MenuItem {
  readonly label: string;
  /** A blocked item stays in the menu, with its reason. */
  readonly blocked?: string;
  readonly dangerous?: boolean;
  run(): void;
}

export interface MenuProps {
  readonly trigger: ReactElement<ComponentProps<'button'>>;
  readonly header?: ReactNode;
  readonly items: readonly MenuItem[];
  readonly open?: boolean;
  readonly onOpenChange?: (open: boolean) => void;
}

/** More than this would run past the foot of a laptop's window. */
const MOST_IN_ONE_COLUMN = 12;

export function Dropdown({ trigger, header, items, ...state }: MenuProps): ReactNode {
  const width =
    items.length > MOST_IN_ONE_COLUMN ? 'sm:w-md sm:max-w-none sm:columns-2 sm:gap-1' : '';
  return (
    <DropdownMenu.Root modal={false} {...state}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Content
        align="end"
        sideOffset={4}
        collisionPadding={8}
        className="z-30 max-h-(--radix-dropdown-menu-content-available-height) min-w-48 overflow-y-auto rounded-lg border bg-surface p-1 text-left font-normal whitespace-normal shadow-lg"
      >
        {header && (
          <DropdownMenu.Label className="mb-1 max-w-70 border-b px-2.5 py-2 wrap-anywhere">
            {header}
          </DropdownMenu.Label>
        )}
        <div className={`max-w-70 ${width}`}>
          {items.map(({ label, blocked, dangerous, run }) => (
            <DropdownMenu.Item
              key={label}
              disabled={blocked !== undefined}
              onSelect={run}
              className={`break-inside-avoid rounded-md px-2.5 py-2 outline-none data-highlighted:bg-raised ${blocked ? 'text-muted' : `cursor-pointer ${dangerous ? 'text-bad' : 'text-ink'}`}`}
            >
              {label}
              {blocked && <span className="block text-xs">{blocked}</span>}
            </DropdownMenu.Item>
          ))}
        </div>
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}
