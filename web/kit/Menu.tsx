import { cloneElement, useState, type ReactNode } from 'react';
import { onDemand } from './on-demand.tsx';
import type { MenuProps } from './overlays/Dropdown.tsx';

const Dropdown = onDemand(({ Dropdown }) => Dropdown);

/** Only a button, until it is first opened. */
export function Menu(props: MenuProps): ReactNode {
  const [isOpen, setOpen] = useState<boolean>();
  const { trigger, open = isOpen } = props;
  const onOpenChange = (next: boolean): void => {
    setOpen(next);
    props.onOpenChange?.(next);
  };
  const button = cloneElement(trigger, {
    'aria-haspopup': 'menu',
    'aria-expanded': false,
    onClick: () => onOpenChange(true),
    onKeyDown: ({ key }) => key === 'ArrowDown' && onOpenChange(true),
  });
  if (isOpen === undefined) return button;
  return <Dropdown {...props} {...{ open, onOpenChange }} meanwhile={button} />;
}
