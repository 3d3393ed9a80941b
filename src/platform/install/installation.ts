import type { JsonObject } from '../../core/client/envelope.ts';
import type { Settings } from '../settings.ts';

export const ROLES = ['all', 'agent', 'server'] as const;
export type Role = (typeof ROLES)[number];

/** What `panel install` is to make of this machine. */
export interface Installation {
  readonly role: Role;
  /** Stands for `/`, wherever the machine's own `/etc` and `/run` are meant. */
  readonly root: string;
  readonly settingsFile: string;
  readonly settings: Settings;
  /** All that the operator has set, with the installation's own defaults. */
  readonly values: JsonObject;
}

/** One line of the plan. Without `apply`, things are as they should be. */
export interface Step {
  readonly name: string;
  readonly detail: string;
  readonly apply?: () => Promise<void>;
}

export function hostsSites({ role }: Pick<Installation, 'role'>): boolean {
  return role !== 'server';
}

export function runsServer({ role }: Pick<Installation, 'role'>): boolean {
  return role !== 'agent';
}
