import { useContext, type ReactNode } from 'react';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { BodySizeContext } from '../shell.ts';
import { Line, More, Paragraph, paragraphHeight, Said, SelectableLine, Title } from './Line.tsx';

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
  useKeys('dialog', [{ keys: ['esc'], label: 'cancel', run: onCancel }]);
  return (
    <>
      <Title>{title}</Title>
      <Line />
      <Choices items={items} height={height - 2} />
    </>
  );
}

export function Choices({
  items,
  height,
}: Pick<MenuProps, 'items'> & { readonly height: number }): ReactNode {
  const { width } = useContext(BodySizeContext);
  const textOf = ({ label, blocked }: MenuItem): string =>
    blocked ? `${label} - ${blocked}` : label;
  // The selected item is repeated in full below if it is too long for its row.
  const tallest = Math.max(...items.map((item) => paragraphHeight(textOf(item), width)));
  const free = height - (tallest > 1 ? tallest : 0);
  const room = Math.max(1, items.length > free ? free - 1 : free);
  const { selected, visible, bindings } = useSelection(items, (item) => item.label, room);
  useKeys('dialog', [
    selected && !selected.blocked && { keys: ['enter'], label: 'choose', run: selected.run },
    ...bindings,
  ]);
  return (
    <>
      {visible.map((item) => (
        <SelectableLine key={item.label} selected={item === selected}>
          <Said dim={item.blocked !== undefined}>{textOf(item)}</Said>
        </SelectableLine>
      ))}
      <More all={items} visible={visible} />
      {selected && paragraphHeight(textOf(selected), width) > 1 && (
        <Paragraph tone="busy">{selected.blocked ?? selected.label}</Paragraph>
      )}
    </>
  );
}
