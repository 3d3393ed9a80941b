import { existsSync } from 'node:fs';
import { UsageError } from '../../terminal/errors.ts';
import type { Io } from '../../terminal/io.ts';
import { serverFolderOf } from '../parts.ts';
import type { Settings } from '../settings.ts';
import { newDemoState, readDemoState, saveDemoState } from './state.ts';

interface Demo {
  readonly settings: Settings;
  /** Call once the data folder exists, and before the admin is made. */
  remember(settings: Settings): Promise<void>;
  /** Makes what is missing, and gives the lines that say how to use it. */
  fill(url: string, io: Io, signal: AbortSignal): Promise<string[]>;
}

export async function openDemo(loaded: Settings): Promise<Demo> {
  const { data, chosen } = loaded;
  const kept = await readDemoState(data);
  if (!kept && (existsSync(serverFolderOf(loaded)) || loaded.databaseUrl)) {
    throw new UsageError(
      'The demo needs data of its own. Give --data an empty folder, and no database URL.',
    );
  }
  const state = kept ?? newDemoState(loaded);
  const preferred = Object.entries({ ...state.ports, wordpressSource: 'debian' });
  const { email: adminEmail, password: adminPassword } = state.users.admin;
  const unchosen = Object.fromEntries(preferred.filter(([name]) => !chosen.includes(name)));
  return {
    settings: { ...loaded, ...unchosen, adminEmail, adminPassword },
    remember({ port, httpPort, httpsPort, sshPort }) {
      state.ports = { port, httpPort, httpsPort, sshPort };
      return saveDemoState(data, state);
    },
    async fill(url, io, signal) {
      const { fillDemo } = await import('./fill.ts');
      return fillDemo({ url, io, signal, state, save: () => saveDemoState(data, state) });
    },
  };
}
