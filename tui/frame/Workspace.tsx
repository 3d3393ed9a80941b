import { Box, useApp } from 'ink';
import { useContext, type ReactNode } from 'react';
import type { Binding } from '../keys/keyboard.ts';
import { ActiveContext, KeyboardContext, useKeys } from '../keys/use-keys.ts';
import { askToSignOut } from '../places/account.tsx';
import { goTo, placesFor } from '../places/places.ts';
import { QUICK_PLACES } from '../screens/HomeHeader.tsx';
import { Search } from '../screens/SearchScreen.tsx';
import { useShell, type Shell } from '../shell.ts';
import { Help } from './Help.tsx';
import { Jump } from './Jump.tsx';
import type { Navigation } from './use-navigation.ts';

/** Stays mounted while it is covered, so that its selection and typing are there on return. */
export function Layer({
  shown,
  children,
}: {
  readonly shown: boolean;
  readonly children: ReactNode;
}): ReactNode {
  const active = useContext(ActiveContext) && shown;
  return (
    <Box flexDirection="column" flexShrink={0} display={shown ? 'flex' : 'none'}>
      <ActiveContext value={active}>{children}</ActiveContext>
    </Box>
  );
}

function quickKeys(shell: Shell): Binding[] {
  return placesFor(shell)
    .filter(({ name }) => QUICK_PLACES.includes(name))
    .map((place): Binding => ({
      keys: [`${QUICK_PLACES.indexOf(place.name)}`],
      label: `go to ${place.name}`,
      quiet: true,
      run: () => goTo(shell, place),
    }))
    .sort((a, b) => Number(a.keys[0]) - Number(b.keys[0]));
}

/** The stack of screens, the dialog over it, and the keys that work everywhere. */
export function Workspace({ navigation }: { readonly navigation: Navigation }): ReactNode {
  const { stack, dialog } = navigation;
  const shell = useShell();
  const keyboard = useContext(KeyboardContext);
  const { exit } = useApp();
  const close = (): void => shell.dialog();
  const destinations = [
    ...placesFor(shell).map((place) => ({ name: place.name, go: () => goTo(shell, place) })),
    { name: 'sign-out', go: () => askToSignOut(shell) },
  ];
  const jumper = <Jump places={destinations} onCancel={close} />;
  useKeys('app', [
    stack.length > 1 && { keys: ['esc'], label: 'back', run: shell.back },
    { keys: [':'], label: 'jump', run: () => shell.dialog(jumper) },
    {
      keys: ['ctrl+k'],
      label: 'search',
      quiet: true,
      run: () => shell.dialog(<Search onClose={close} />),
    },
    shell.client.actsFor !== undefined && {
      keys: ['X'],
      label: 'stop acting',
      run: () => shell.actFor(),
    },
    ...(shell.client.asStaff ? quickKeys(shell) : []),
    { keys: ['q'], label: 'quit', run: () => exit() },
    { keys: ['r'], label: 'refresh', quiet: true, run: shell.refresh },
    {
      keys: ['?'],
      label: 'help',
      run: () => shell.dialog(<Help bindings={keyboard.bindings()} onClose={close} />),
    },
  ]);
  return (
    <>
      {stack.map(({ id, body }, index) => (
        <Layer key={id} shown={!dialog && index === stack.length - 1}>
          {body}
        </Layer>
      ))}
      {dialog && (
        <Layer key={dialog.id} shown>
          {dialog.body}
        </Layer>
      )}
    </>
  );
}
