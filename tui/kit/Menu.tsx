import { useContext, type ReactNode } from 'react';
import { useKeys } from '../keys/use-keys.ts';
import { useSelection } from '../keys/use-selection.ts';
import { BodySizeContext } from '../shell.ts';
import { More, Paragraph, paragraphHeight, roomFor, Said, SelectableLine } from './Line.tsx';
import { Page } from './Page.tsx';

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
  useKeys('dialog', [{ keys: ['esc'], label: 'cancel', run: onCancel }]);
  return (
    <Page title={title}>
      <Choices items={items} />
    </Page>
  );
}

export function Choices({ items }: Pick<MenuProps, 'items'>): ReactNode {
  const { width, height } = useContext(BodySizeContext);
  const textOf = ({ label, blocked }: MenuItem): string =>
    blocked ? `${label} - ${blocked}` : label;
  // The selected item is repeated in full below if it is too long for its row.
  const tallest = Math.max(...items.map((item) => paragraphHeight(textOf(item), width)));
  const room = roomFor(items.length, height - (tallest > 1 ? tallest : 0));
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
