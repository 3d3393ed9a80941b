import { join } from 'node:path';
import type { WordpressLogin } from '../../core/api/sites.ts';
import type { UserRole } from '../../core/rules/roles.ts';
import { randomPassword } from '../../server/secrets.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';
import type { PortName } from '../ports.ts';
import type { Settings } from '../settings.ts';

export interface DemoUser {
  readonly email: string;
  readonly password: string;
}

/** Kept in the demo's data folder, so that each start can print how to sign in. */
export interface DemoState {
  readonly users: Record<UserRole, DemoUser>;
  ports?: Record<PortName, number>;
  boltId?: number;
  wordpress?: Omit<WordpressLogin, 'url'>;
}

function statePath(data: string): string {
  return join(data, 'demo.json');
}

export async function readDemoState(data: string): Promise<DemoState | undefined> {
  const text = await readIfExists(statePath(data));
  return text === undefined ? undefined : (JSON.parse(text) as DemoState);
}

export function newDemoState({ adminEmail, adminPassword }: Settings): DemoState {
  return {
    users: {
      admin: { email: adminEmail, password: adminPassword ?? randomPassword() },
      staff: { email: 'staff@panel.localhost', password: randomPassword() },
      customer: { email: 'customer@panel.localhost', password: randomPassword() },
    },
  };
}

export function saveDemoState(data: string, state: DemoState): Promise<void> {
  return writeWhole(statePath(data), JSON.stringify(state, null, 2), PRIVATE_FILE);
}
