import { useContext, type ReactNode } from 'react';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { BodySizeContext } from '../shell.ts';
import { Line, Said, SelectableLine, Title } from './Line.tsx';

export interface MenuItem {
  readonly label: string;
  /** A blocked item stays in the menu, with its reason. */
  readonly blocked?: string;
  run(): void;
}

interface MenuProps {
  readonly title: string;
  readonly items: readonly MenuItem[];
  onCancel(): void;
}

export function Menu({ title, items, onCancel }: MenuProps): ReactNode {
  const { height } = useContext(BodySizeContext);
  const { selected, visible, bindings } = useSelection(items, (item) => item.label, height - 2);
  useKeys('dialog', [
    selected && !selected.blocked && { keys: ['enter'], label: 'choose', run: selected.run },
    { keys: ['esc'], label: 'cancel', run: onCancel },
    ...bindings,
  ]);
  return (
    <>
      <Title>{title}</Title>
      <Line />
      {visible.map((item) => (
        <SelectableLine key={item.label} selected={item === selected}>
          <Said dim={item.blocked !== undefined}>
            {item.blocked ? `${item.label} - ${item.blocked}` : item.label}
          </Said>
        </SelectableLine>
      ))}
    </>
  );
}
