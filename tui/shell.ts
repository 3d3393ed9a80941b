import { createContext, useContext, type ReactNode } from 'react';
import type { User } from '../src/core/api/users.ts';
import type { Client } from '../src/core/client/client.ts';
import type { UserRole } from '../src/core/rules/roles.ts';
import type { Tone } from '../src/core/views/view.ts';

export interface Screen {
  readonly crumb: string;
  readonly body: ReactNode;
}

export interface Message {
  readonly text: string;
  readonly tone: Tone;
  /** The CLI command that does the same. */
  readonly command?: string;
}

/** What a screen can ask of the frame around it. */
export interface Shell {
  readonly client: Client;
  readonly role: UserRole;
  /** Whether billing is on. */
  readonly billing: boolean;
  /** Rises after each change, so that what is on screen is loaded again. */
  readonly version: number;
  open(screen: Screen): void;
  /** Starts the stack anew. */
  jump(screen: Screen): void;
  /** Shows a screen once it is loaded, or says why it is not. Keys that are typed meanwhile wait for it. */
  whenLoaded(loading: Promise<Screen>, show: (screen: Screen) => void): void;
  back(): void;
  /** Goes on with this customer's rights and view, or without one as oneself. */
  actFor(customer?: User): void;
  /** Shows a dialog in place of the screen; nothing closes it. */
  dialog(body?: ReactNode): void;
  say(message: Message): void;
  copy(text: string): void;
  refresh(): void;
  signOut(): void;
  /** Gives the error's text, and asks for a new sign-in if that is what it means. */
  explain(error: unknown): string;
}

export const ShellContext = createContext<Shell | undefined>(undefined);

export function useShell(): Shell {
  const shell = useContext(ShellContext);
  if (!shell) throw new Error('A screen was drawn outside the shell.');
  return shell;
}

/** The room that the frame leaves for the body. */
export const BodySizeContext = createContext({ width: 80, height: 18 });
