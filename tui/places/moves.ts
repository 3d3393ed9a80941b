import type { Action } from '../../src/core/actions/action.ts';
import { admits } from '../../src/core/rules/roles.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import type { Binding } from '../keys/keyboard.ts';
import type { Screen, Shell } from '../shell.ts';

export function opens(shell: Shell, key: string, label: string, screen: () => Screen): Binding {
  return { keys: [key], label, run: () => shell.open(screen()) };
}

export function openWhenLoaded(shell: Shell, loading: Promise<Screen>): void {
  shell.whenLoaded(loading, shell.open);
}

/** What `n` does in a list whose rows this action makes. */
export function creates(action: Action): (shell: Shell) => (() => void) | false {
  return (shell) => admits(action.only, shell.role) && (() => startAction(shell, action));
}
